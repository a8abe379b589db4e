//! All that the plug-in knows of GAME.EXE 2.03: its addresses, and the bytes that must be found at them.
//! Every build loads at one address, and CnCNet's differ from the retail one in none of these that is known.

use std::ffi::c_void;
use std::marker::PhantomData;

pub const IMAGE_BASE: usize = 0x40_0000;
pub const ENTRY_POINT: usize = 0x6B_7E21;
pub const CODE_BYTES: usize = 0x2C_8A0D;

// The sound driver.
pub const DRIVER: usize = 0x7A_2448;
pub const MASTER_VOLUME: Variable<i32> = Variable::at(0x7A_2460);
pub const DEVICE: Variable<*mut c_void> = Variable::at(0x7A_27CC);
pub const PRIMARY_BUFFER: Variable<*mut c_void> = Variable::at(0x7A_27D0);
pub const DRIVER_HAS_ENDED: Variable<u8> = Variable::at(0x7A_27DC);
/// A `ret` here is Vinifera's, when it brings its own audio engine.
pub const DRIVER_CONSTRUCTOR: usize = 0x48_7990;

// The game.
pub const EFFECTS_SLIDER: Variable<f32> = Variable::at(0x7E_4748);
pub const IS_QUIET: Variable<u8> = Variable::at(0x7E_4903);
pub const WINDOW: Variable<usize> = Variable::at(0x86_5040);
pub const HAS_FOCUS: Variable<u8> = Variable::at(0x7E_4920);
pub const FRAME: Variable<i32> = Variable::at(0x7E_4924);
pub const IS_SCENARIO_RUNNING: Variable<u8> = Variable::at(0x7E_48FC);
pub const OPEN_DIALOG: Variable<i32> = Variable::at(0x7E_4940);
pub const GAME_TYPE: Variable<i32> = Variable::at(0x7E_2458);
/// A campaign and a skirmish.
pub const SINGLE_PLAYER_GAME_TYPES: [i32; 2] = [0, 5];
pub const SCENARIO: Variable<usize> = Variable::at(0x7E_2438);
/// Firestorm's number among the add-ons.
pub const FIRESTORM: i32 = 1;
pub const MUSIC_HANDLE: Variable<i32> = Variable::at(0x7E_2248);

// Speech.
pub const SPEECH_NAMES: usize = 0x71_1D14;
pub const SPEECH_LINES: usize = 575;
pub const SPEECH_VOLUME: Variable<i32> = Variable::at(0x71_2618);
pub const IS_EVA_ENABLED: Variable<u8> = Variable::at(0x71_261C);
pub const SIDES: Variable<List> = Variable::at(0x7B_3470);

// Objects, and the INI objects that stay in memory.
pub const OBJECTS: Variable<List> = Variable::at(0x7E_4028);
pub const ANIMATIONS: Variable<List> = Variable::at(0x7E_4588);
pub const VOXEL_ANIMATIONS: Variable<List> = Variable::at(0x74_C658);
pub const RULES: Variable<usize> = Variable::at(0x74_C2F0);
pub const FIRESTORM_RULES: usize = 0x74_C4F0;
pub const ART: usize = 0x74_C430;
pub const GET_STRING: Site = Site::Called(0x4D_DF60, 0x8B44_2410_83EC_0C53);
pub const ADDON_ENABLED: Site = Site::Called(0x40_7150, 0x83F9_FF75_16A1_3826);
pub const IS_POWERED_ON: Site = Site::Called(0x43_9280, 0x8A81_FC02_0000_84C0);
pub const TAG_HAS_TRIGGER: Site = Site::Called(0x61_E860, 0x8B41_1885_C074_0F8B);

/// Byte offsets in the game's objects and method tables, and the values found there.
pub mod layout {
    // Every object.
    pub const ID: usize = 0x08;
    pub const NEXT_IN_CELL: usize = 0x20;
    pub const TAG: usize = 0x24;
    pub const IS_PLACED: usize = 0x2C;
    pub const IS_IN_LIMBO: usize = 0x2F;
    pub const IS_ACTIVE: usize = 0x35;
    pub const KIND_METHOD: usize = 0x2C;
    pub const CENTRE_METHOD: usize = 0x4C;
    pub const TYPE_METHOD: usize = 0x88;

    // The kinds.
    pub const UNIT: i32 = 1;
    pub const AIRCRAFT: i32 = 2;
    pub const ANIMATION: i32 = 4;
    pub const BUILDING: i32 = 6;
    pub const INFANTRY: i32 = 15;
    pub const TERRAIN: i32 = 36;
    pub const VOXEL_ANIMATION: i32 = 41;

    // A unit, an aircraft or a soldier, and its locomotor.
    pub const LOCOMOTOR: usize = 0x32C;
    pub const IS_MOVING_NOW_METHOD: usize = 0x80;

    // A building, and two of its missions.
    pub const MISSION: usize = 0x4C;
    pub const NEXT_MISSION: usize = 0x54;
    pub const BEING_BUILT: i32 = 17;
    pub const BEING_SOLD: i32 = 18;

    // An animation, and a voxel animation.
    pub const ANIMATION_TYPE: usize = 0x64;
    pub const START_DELAY: usize = 0xEC;
    pub const IS_INERT: usize = 0x100;
    pub const IS_HALTED: usize = 0x106;
    pub const VOXEL_ANIMATION_TYPE: usize = 0xA4;

    // Every type, an animation's, and a voxel animation's.
    pub const TYPE_NAME: usize = 0x14;
    pub const REPORT: usize = 0x150;
    pub const START_SOUND: usize = 0x16C;

    // A trigger action.
    pub const ACTION_NUMBER: usize = 0x1C;
    pub const ACTION_WAYPOINT: usize = 0x34;
    pub const ACTION_SOUND: usize = 0x40;

    // A cell, and the scenario.
    pub const FIRST_OBJECT_IN_CELL: usize = 0x70;
    pub const SPEECH_SIDE: usize = 0x1E44;
}

// The sound list. Each name is the operand of a `push`, which mods change.
pub const SOUNDS: Variable<usize> = Variable::at(0x80_FC6C);
pub const SOUND_COUNT: Variable<usize> = Variable::at(0x80_FC78);
pub const SOUND_NAME_BYTES: usize = 31;
pub const PUSH_FIRESTORM_LIST: Site = Site::Operand(0x4E_0912, 0x68);
pub const PUSH_PLAIN_LIST: Site = Site::Operand(0x4E_0919, 0x68);
pub const ADDON_INSTALLED: Site = Site::Called(0x40_7120, 0x83F9_FF75_0EA1_3826);

// The view and the shroud.
pub const TACTICAL_MAP: Variable<usize> = Variable::at(0x74_C5F4);
pub const VIEW_CORNER_IN_TACTICAL_MAP: usize = 0x5C;
pub const VIEW_SIZE: Variable<[i32; 2]> = Variable::at(0x74_C258);
pub const CELLS: Variable<usize> = Variable::at(0x74_84B0);
pub const FLAGS_IN_CELL: usize = 0xA4;
pub const REVEALED_FLAG: u8 = 0x04;
pub const LEVEL_HEIGHT: Variable<i32> = Variable::at(0x80_5CD4);
pub const COORD_TO_PIXEL: Site = Site::Called(0x60_F4B0, 0x83EC_0C53_8B5C_2414);

// The file class.
pub const FILE_BYTES: usize = 0x64;
pub const CACHED_DATA_IN_FILE: usize = 0x54;
pub const FILE_CONSTRUCT: Site = Site::Called(0x44_97B0, 0x568B_F1E8_586E_0000);
pub const FILE_IS_AVAILABLE: Site = Site::Called(0x44_99C0, 0x568B_F18B_06FF_5018);
pub const FILE_OPEN: Site = Site::Called(0x44_9A40, 0x83EC_1053_568B_F157);
pub const FILE_SIZE: Site = Site::Called(0x44_9970, 0x5156_8BF1_8B46_5485);
pub const FILE_READ: Site = Site::Called(0x44_9880, 0x5356_8BF1_5732_DB8B);
pub const FILE_SEEK: Site = Site::Called(0x44_9910, 0x8B41_5485_C08B_4424);
pub const FILE_CLOSE: Site = Site::Called(0x44_9A10, 0x568B_F18D_4E54_85C9);
pub const FILE_DESTRUCT: Site = Site::Called(0x4E_8970, 0x568B_F18D_4E54_C706);

// Functions whose calls are redirected.
pub const DIRECT_SOUND_CREATE: usize = 0x6B_4D9C;
pub const READ_SOUND_LIST: usize = 0x66_4EC0;
pub const SOUND_CALLBACK: usize = 0x48_9A40;
pub const END: usize = 0x48_8380;
pub const FILE_STREAM_SAMPLE: usize = 0x48_9850;
pub const SAMPLE_STATUS: usize = 0x48_8640;
pub const STOP_SAMPLE: usize = 0x48_8540;
pub const FADE_SAMPLE: usize = 0x48_A430;
pub const SET_HANDLE_VOLUME: usize = 0x48_A030;
pub const PLAY_MOVIE: usize = 0x56_44B0;
pub const RUN_LOGIC: usize = 0x50_6AB0;
pub const READ_TYPE: usize = 0x40_63A0;
pub const RUN_ACTION: usize = 0x61_9110;
pub const ENABLE_EVA: usize = 0x66_5BC0;
pub const WRITE_SAVE_HEADER: usize = 0x5D_8EB0;
pub const READ_SAVE_HEADER: usize = 0x5D_9440;
pub const FINISH_LOADING: usize = 0x5D_C470;

pub const CREATE_CALL: Site = Site::Call(0x48_7CA5, DIRECT_SOUND_CREATE);
pub const LIST_CALL: Site = Site::Call(0x4E_09C3, READ_SOUND_LIST);

// Functions that are replaced whole.
pub const SOUND_EFFECT: Site = Site::Replaced(0x66_4BA0, 0x83F9_FF0F_84AD_0000);
pub const VOICE_SOUND_EFFECT: Site = Site::Replaced(0x66_4C60, 0x83F9_FF0F_84A1_0000);
pub const STATIC_SOUND: Site = Site::Replaced(0x66_4D10, 0x83EC_1083_F9FF_894C);
pub const SPEAK: Site = Site::Replaced(0x66_5800, 0xA003_497E_0083_EC0C);
pub const STOP_SPEAKING: Site = Site::Replaced(0x66_5AF0, 0xA1A0_FC80_00C7_0510);
pub const IS_SPEAKING: Site = Site::Replaced(0x66_5B20, 0xE81B_FEFF_FFA0_0349);

/// What every part needs.
pub const CORE: &[Site] = &[
    Site::Call(0x46_2C8C, SOUND_CALLBACK),
    Site::Call(0x59_4281, SOUND_CALLBACK),
    Site::Call(0x64_3E6A, SOUND_CALLBACK),
    Site::Call(0x60_1A17, END),
    Site::Call(0x60_2485, END),
    Site::Call(0x48_7B31, END),
    FILE_CONSTRUCT,
    FILE_IS_AVAILABLE,
    FILE_OPEN,
    FILE_SIZE,
    FILE_READ,
    FILE_SEEK,
    FILE_CLOSE,
    FILE_DESTRUCT,
];

pub const EFFECTS: &[Site] = &[
    SOUND_EFFECT,
    VOICE_SOUND_EFFECT,
    STATIC_SOUND,
    COORD_TO_PIXEL,
    ADDON_INSTALLED,
    PUSH_FIRESTORM_LIST,
    PUSH_PLAIN_LIST,
];

pub const OBJECT_SOUNDS: &[Site] = &[
    Site::Call(0x50_919B, RUN_LOGIC),
    Site::Call(0x58_8A2E, READ_TYPE),
    Site::Call(0x64_961C, RUN_ACTION),
    Site::Jump(0x5D_C8BE, ENABLE_EVA),
    GET_STRING,
    ADDON_ENABLED,
    IS_POWERED_ON,
    TAG_HAS_TRIGGER,
];

pub const SAVED_GAMES: &[Site] = &[
    Site::Call(0x5D_5150, WRITE_SAVE_HEADER),
    Site::Call(0x5D_699A, READ_SAVE_HEADER),
    Site::Call(0x5D_6B43, FINISH_LOADING),
];

/// With these replaced, the game's own queue stays empty.
pub const SPEECH: &[Site] = &[SPEAK, STOP_SPEAKING, IS_SPEAKING];

/// Where a trigger, and a team's script, asks for a line.
pub const MAP_SPEECH: &[Site] = &[Site::Call(0x61_9F20, SPEAK.address()), Site::Call(0x62_2E75, SPEAK.address())];

/// Every use that the game makes of its music's handle.
pub const MUSIC: &[Site] = &[
    Site::Call(0x64_40C1, FILE_STREAM_SAMPLE),
    Site::Call(0x64_3E12, SAMPLE_STATUS),
    Site::Call(0x64_3FC3, SAMPLE_STATUS),
    Site::Call(0x64_41EF, SAMPLE_STATUS),
    Site::Call(0x64_42E8, SAMPLE_STATUS),
    Site::Call(0x64_4043, STOP_SAMPLE),
    Site::Call(0x64_4233, STOP_SAMPLE),
    Site::Call(0x64_4295, STOP_SAMPLE),
    Site::Call(0x64_3FD6, FADE_SAMPLE),
    Site::Call(0x64_4213, FADE_SAMPLE),
    Site::Call(0x64_4431, SET_HANDLE_VOLUME),
];

/// Where the playlist asks whether a track's AUD exists.
pub const TRACK_SEARCH: &[Site] = &[Site::Call(0x64_3CE6, FILE_CONSTRUCT.address())];

/// Where the two kinds of full-screen movie are played.
pub const MOVIES: &[Site] = &[Site::Call(0x56_3837, PLAY_MOVIE), Site::Call(0x56_396A, PLAY_MOVIE)];

pub const CALL: u8 = 0xE8;
pub const JUMP: u8 = 0xE9;

/// One of the executable's variables, as a type that any bytes are valid for. Only this file can make one.
pub struct Variable<T>(usize, PhantomData<T>);

impl<T> Variable<T> {
    const fn at(address: usize) -> Self {
        Self(address, PhantomData)
    }

    pub const fn address(&self) -> usize {
        self.0
    }
}

/// The start of one of the game's vectors.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct List {
    methods: usize,
    pub items: usize,
    capacity_and_flags: [usize; 2],
    pub count: usize,
}

/// A place in the game's code, by its address. A function is known by its first eight bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    /// A call that is redirected, and what it calls.
    Call(usize, usize),
    /// A jump that is redirected, and where it goes.
    Jump(usize, usize),
    /// A function that gets a jump over its start.
    Replaced(usize, u64),
    /// A function that the plug-in calls. Someone else's replacement for it will do.
    Called(usize, u64),
    /// An instruction whose operand is read, and its first byte.
    Operand(usize, u8),
}

impl Site {
    pub const fn address(self) -> usize {
        match self {
            Self::Call(at, _)
            | Self::Jump(at, _)
            | Self::Replaced(at, _)
            | Self::Called(at, _)
            | Self::Operand(at, _) => at,
        }
    }

    /// Compares the eight bytes at the site with the game's.
    pub fn check(self, found: [u8; 8]) -> Result<(), String> {
        let expected = match self {
            Self::Called(..) if found[0] == JUMP => return Ok(()),
            Self::Call(at, target) => branch(CALL, at, target).to_vec(),
            Self::Jump(at, target) => branch(JUMP, at, target).to_vec(),
            Self::Replaced(_, start) | Self::Called(_, start) => start.to_be_bytes().to_vec(),
            Self::Operand(_, opcode) => vec![opcode],
        };
        let found = &found[..expected.len()];
        if found == expected {
            return Ok(());
        }
        Err(format!("the code at {:#X} is {} and not {}", self.address(), hex(found), hex(&expected)))
    }
}

/// A call or a jump that lies at `from`.
pub fn branch(opcode: u8, from: usize, to: usize) -> [u8; 5] {
    let [a, b, c, d] = (to.wrapping_sub(from + 5) as u32).to_le_bytes();
    [opcode, a, b, c, d]
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_function_that_is_merely_called_may_start_with_a_foreign_jump() {
        let jump = [0xE9, 1, 2, 3, 4, 0x90, 0x90, 0x90];
        assert_eq!(FILE_OPEN.check(jump), Ok(()));
        assert!(STATIC_SOUND.check(jump).is_err());
        assert_eq!(LIST_CALL.check(jump).unwrap_err(), "the code at 0x4E09C3 is E9 01 02 03 04 and not E8 F8 44 18 00");
    }

    #[test]
    #[ignore = "needs TS_SOUND_GAME_EXE, the path of a GAME.EXE 2.03"]
    fn an_executable_has_every_site() {
        let file = std::fs::read(std::env::var_os("TS_SOUND_GAME_EXE").expect("TS_SOUND_GAME_EXE")).unwrap();
        let parts = [CORE, EFFECTS, OBJECT_SOUNDS, SAVED_GAMES, SPEECH, MAP_SPEECH, MUSIC, TRACK_SEARCH, MOVIES];
        for site in parts.concat().into_iter().chain([CREATE_CALL, LIST_CALL]) {
            site.check(*file[site.address() - IMAGE_BASE..].first_chunk().unwrap()).unwrap();
        }
    }
}
