//! What the plug-in reads of the game. The music's handle is all that it writes.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::NonNull;

use ts_sound::Place;

use super::fpu::FpuMode;
use super::names;
use super::shroud::{self, Coord};
use super::sites::{self, List, Variable, layout};

/// The driver's word for no sound, and the game's for no id.
pub const NONE: i32 = -1;

/// Calls the game's function at an address, as the given type. It needs an `unsafe` block.
macro_rules! call {
    ($address:expr, $function:ty $(, $argument:expr)*) => {
        std::mem::transmute::<usize, $function>($address)($($argument),*)
    };
}
pub(crate) use call;

/// # Safety
/// A `T` lies at `address`, aligned or not.
pub unsafe fn read<T: Copy>(address: usize) -> T {
    #[repr(C, packed)]
    struct Unaligned<T>(T);
    // SAFETY: as the caller promises. It is volatile since the game changes it behind the compiler's back.
    unsafe { (address as *const Unaligned<T>).read_volatile().0 }
}

pub fn variable<T: Copy>(variable: Variable<T>) -> T {
    // SAFETY: the executable is 2.03, and its variables last as long as the process.
    unsafe { read(variable.address()) }
}

/// The addresses in one of the game's lists, which must not change meanwhile.
pub fn list(list: Variable<List>) -> impl DoubleEndedIterator<Item = usize> {
    let List { items, count, .. } = variable(list);
    // SAFETY: the array holds that many addresses.
    (0..count).map(move |index| unsafe { read(items + index * size_of::<usize>()) })
}

/// Spelt as a name in an INI file is, so that the same bytes match in any code page.
///
/// # Safety
/// `address` is that of a C string.
pub unsafe fn text(address: usize) -> String {
    // SAFETY: as the caller promises.
    names::decode(unsafe { CStr::from_ptr(address as *const c_char) }.to_bytes())
}

/// The driver's `IDirectSound`, while it has one.
pub fn device() -> Option<NonNull<c_void>> {
    NonNull::new(variable(sites::DEVICE)).filter(|_| variable(sites::DRIVER_HAS_ENDED) == 0)
}

/// The handle of the game's main window.
pub fn window() -> usize {
    variable(sites::WINDOW)
}

pub fn primary_buffer() -> Option<NonNull<c_void>> {
    device().and(NonNull::new(variable(sites::PRIMARY_BUFFER)))
}

/// Whether the game has the focus and a running driver. Any thread may ask.
pub fn is_audible() -> bool {
    variable(sites::HAS_FOCUS) != 0 && device().is_some()
}

pub fn is_quiet() -> bool {
    variable(sites::IS_QUIET) != 0
}

/// False in the main menu, on the briefing and score screens, and while a scenario or a saved game loads.
pub fn is_scenario_running() -> bool {
    variable(sites::IS_SCENARIO_RUNNING) != 0
}

/// Whether the in-game menu is open and has stopped the game. A network game goes on behind it.
pub fn is_stopped_for_menu() -> bool {
    variable(sites::OPEN_DIALOG) != 0 && sites::SINGLE_PLAYER_GAME_TYPES.contains(&variable(sites::GAME_TYPE))
}

/// The frame of the scenario, from 0.
pub fn frame() -> i32 {
    variable(sites::FRAME)
}

pub fn effects_slider() -> f32 {
    variable(sites::EFFECTS_SLIDER)
}

/// From 0 to 255. The game lowers it for a movie in the sidebar.
pub fn master_volume() -> i32 {
    variable(sites::MASTER_VOLUME)
}

/// The playlist's handle for its track.
pub fn music_handle() -> i32 {
    variable(sites::MUSIC_HANDLE)
}

/// Makes the playlist forget its track if that has this `handle`, and so go on to the next.
pub fn forget_music(handle: i32) {
    if music_handle() == handle {
        // SAFETY: the executable is 2.03, and only the game's thread uses it.
        unsafe { (sites::MUSIC_HANDLE.address() as *mut i32).write(NONE) }
    }
}

/// From 0 to 255.
pub fn speech_volume() -> i32 {
    variable(sites::SPEECH_VOLUME)
}

/// Triggers can mute EVA's own lines.
pub fn is_eva_muted() -> bool {
    variable(sites::IS_EVA_ENABLED) == 0
}

/// The file of a line, without its extension.
pub fn speech_file(line: usize) -> Option<String> {
    // SAFETY: the table holds that many names.
    (line < sites::SPEECH_LINES).then(|| unsafe { text(read(sites::SPEECH_NAMES + line * size_of::<usize>())) })
}

/// The position in [`side_names`] of the side whose voice speaks.
pub fn speech_side() -> Option<usize> {
    let scenario = Some(variable(sites::SCENARIO)).filter(|&scenario| scenario != 0)?;
    // SAFETY: the object is the game's current scenario.
    unsafe { read::<i32>(scenario + layout::SPEECH_SIDE) }.try_into().ok()
}

pub fn side_names() -> Vec<String> {
    // SAFETY: a side is a type, and every type holds its name there.
    list(sites::SIDES).map(|side| unsafe { text(side + layout::TYPE_NAME) }).collect()
}

/// The one file that the game reads its sounds from.
pub fn sound_list_name() -> String {
    // SAFETY: the executable is 2.03, so each `push` holds the address of a name.
    unsafe {
        let has_firestorm =
            call!(sites::ADDON_INSTALLED.address(), extern "fastcall" fn(i32) -> u8, sites::FIRESTORM) != 0;
        text(read(if has_firestorm { sites::PUSH_FIRESTORM_LIST } else { sites::PUSH_PLAIN_LIST }.address() + 1))
    }
}

/// The names of the game's sounds, in the order of its ids.
pub fn sound_names() -> Vec<Vec<u8>> {
    let (sounds, count) = (variable(sites::SOUNDS), variable(sites::SOUND_COUNT));
    // SAFETY: the array holds that many sounds, and each starts with its name.
    let name = |id| unsafe { CStr::from_ptr(read(sounds + id * size_of::<usize>())) };
    (0..count).map(|id| name(id).to_bytes().to_vec()).collect()
}

/// The object that draws the map. Each scenario has a new one, and outside them there may be none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TacticalMap(usize);

impl TacticalMap {
    /// It must not be used after the hook that asked has returned.
    pub fn current() -> Option<Self> {
        Some(variable(sites::TACTICAL_MAP)).filter(|&map| map != 0).map(Self)
    }

    /// Left, top, width and height, in map pixels.
    pub fn view(self) -> [i32; 4] {
        // SAFETY: the object is the game's current one.
        let [left, top]: [i32; 2] = unsafe { read(self.0 + sites::VIEW_CORNER_IN_TACTICAL_MAP) };
        let [width, height] = variable(sites::VIEW_SIZE);
        [left, top, width, height]
    }

    pub fn place(self, coord: Coord) -> Place {
        type CoordToPixel = extern "thiscall" fn(usize, &Coord, &mut [i32; 2]) -> u8;
        let ([left, top, ..], mut pixel) = (self.view(), [0; 2]);
        let _fpu = FpuMode::as_in_game();
        // SAFETY: the executable is 2.03. The game's own function for a placed sound makes the same call.
        unsafe { call!(sites::COORD_TO_PIXEL.address(), CoordToPixel, self.0, &coord, &mut pixel) };
        let cell = shroud::cell_of(coord, variable(sites::LEVEL_HEIGHT));
        Place::new(left.saturating_add(pixel[0]), top.saturating_add(pixel[1]), cell)
    }
}

/// The address of the cell with an index from [`shroud`]. Cells off the map have none.
pub fn cell(index: usize) -> Option<usize> {
    let cells = Some(variable(sites::CELLS)).filter(|&cells| cells != 0)?;
    // SAFETY: every such index lies within the array, whose entries are cells or null.
    Some(unsafe { read(cells + index * size_of::<usize>()) }).filter(|&cell| cell != 0)
}

/// Whether the player has uncovered the cell of a [`Place`].
pub fn is_revealed(place_cell: u32) -> bool {
    // SAFETY: it is one of the map's cells.
    let is_uncovered = |cell| unsafe { read::<u8>(cell + sites::FLAGS_IN_CELL) & sites::REVEALED_FLAG != 0 };
    shroud::revealing_cells(place_cell).filter_map(cell).any(is_uncovered)
}
