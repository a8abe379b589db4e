//! The Rust API of release 0.1.0. This compiles only while every item keeps its name, its type and its traits, in
//! whichever crate it is defined. A later release adds to this file, and changes nothing in it.

#![deny(unexpected_cfgs)]
#![allow(dead_code, clippy::type_complexity, reason = "compiling is the test")]

use std::error::Error as StdError;
use std::fmt::{Binary, Debug, Display, LowerHex, Octal, UpperHex};
use std::hash::Hash;
use std::io::{self, Read, Seek};
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, RangeInclusive, Sub, SubAssign};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::sync::Arc;

use ts_sound::{
    Buffer, BufferApi, BufferError, BufferFormat, BufferStatus, Config, Control, Counters, Cursors, Diagnostic,
    EmitterInfo, Error, ErrorKind, Event, EventKind, FileLayer, FileReader, Group, GroupLevels, IniFile, Manager,
    Mixer, Party, Place, PlayError, PlayId, PlayParams, PlayState, Reason, Refiller, Repeat, Result, Severity,
    SinkFormat, SinkStatus, Sound, SoundId, SoundType, Stats, TeamType, Teams,
};

const _: bool = cfg!(all(feature = "cli", feature = "flac", feature = "mp3", feature = "playback", feature = "vorbis"));

trait Plain: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}
impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> Plain for T {}

macro_rules! implements {
    ($type:ty: $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            check::<$type>();
        };
    };
}

macro_rules! fields {
    ($type:ty: $($field:ident: $field_type:ty),+ $(,)?) => {
        $(const _: fn(&mut $type) -> *mut $field_type = |value| &raw mut value.$field;)+
    };
}

macro_rules! variants {
    ($type:ident: $($variant:ident),+ $(,)?) => {
        const _: &[$type] = &[$($type::$variant),+];
    };
}

macro_rules! methods {
    ($type:ty: $($method:ident: $signature:ty;)+) => {
        $(const _: $signature = <$type>::$method;)+
    };
}

/// The bit of each flag, and enough of what `bitflags` gives a type to show that it still does.
macro_rules! flags {
    ($type:ident: $($flag:ident = $bits:expr),+ $(,)?) => {
        $(const _: () = assert!($type::$flag.bits() == $bits);)+
        implements!($type: Plain + Copy + Debug + Default + Eq + Hash + Binary + Octal + LowerHex + UpperHex
            + BitOr<Output = $type> + BitXor<Output = $type> + BitAnd<Output = $type> + Sub<Output = $type>
            + Not<Output = $type> + BitOrAssign + BitXorAssign + BitAndAssign + SubAssign
            + Extend<$type> + FromIterator<$type> + IntoIterator<Item = $type>);
        methods! { $type:
            empty: fn() -> $type;
            all: fn() -> $type;
            from_bits: fn(u32) -> Option<$type>;
            from_bits_truncate: fn(u32) -> $type;
            from_bits_retain: fn(u32) -> $type;
            from_name: fn(&str) -> Option<$type>;
            contains: fn(&$type, $type) -> bool;
            set: fn(&mut $type, $type, bool);
        }
    };
}

flags! { Control:
    LOOP = 0x1, RANDOM = 0x2, ALL = 0x4, PREDELAY = 0x8, INTERRUPT = 0x10,
    ATTACK = 0x20, DECAY = 0x40, AMBIENT = 0x80, SEQUENTIAL = 0x100, QUEUE = 0x200,
}
flags! { SoundType: SCREEN = 0x1, LOCAL = 0x2, GLOBAL = 0x4, UNSHROUDED = 0x8, SHROUDED = 0x10 }

implements!(BufferError: Plain + Clone + Eq + StdError);
const _: fn(String) -> BufferError = BufferError::Failed;
variants! { BufferError: Lost }

implements!(BufferFormat: Plain + Copy + Debug + Eq);
fields! { BufferFormat: sample_rate: u32, frames: u32 }

implements!(BufferStatus: Plain + Copy + Debug + Eq);
variants! { BufferStatus: Playing, Stopped }

implements!(Config: Send + Unpin + Default);
methods! { Config:
    sample_rate: fn(Config, u32) -> Config;
    seed: fn(Config, u32) -> Config;
    cache_bytes: fn(Config, usize) -> Config;
    buffer_ms: fn(Config, u32) -> Config;
}

implements!(Counters: Plain + Copy + Debug + Default + Eq);
fields! { Counters: requested: u32, started: u32, refused: u32, displaced: u32, dropped: u32 }

implements!(Cursors: Plain + Copy + Debug + Eq);
fields! { Cursors: play: u32, write: u32 }

implements!(Diagnostic: Plain + Clone + Debug + Eq + Display);
fields! { Diagnostic: severity: Severity, file: String, line: u32, message: String, fix: Option<String> }

implements!(EmitterInfo: Plain + Copy + Debug + PartialEq);
fields! { EmitterInfo:
    key: u64, sound: SoundId, place: Place, volume: f32, group: Group, suspended: bool, play: Option<PlayId>,
}

implements!(Error: Plain + Clone + Eq + StdError);
methods! { Error: kind: fn(&Error) -> ErrorKind; }

implements!(ErrorKind: Plain + Copy + Debug + Eq);
variants! { ErrorKind: Argument, Format, TooLarge, NotFound, Io, Host }

implements!(Event: Plain + Clone + Debug + PartialEq + Display);
fields! { Event:
    kind: EventKind, reason: Option<Reason>, subject: Party, other: Option<Party>, time_ms: u32, wait_ms: u32,
    channels: u32, missed: u32,
}

implements!(EventKind: Plain + Copy + Debug + Eq + Hash);
variants! { EventKind: Started, Queued, Resting, Resumed, Refused, Displaced, Dropped, Ended }

implements!(Group: Plain + Copy + Debug + Default + Eq + Hash);
variants! { Group: Effects, Speech, Music, Movie, System }

implements!(GroupLevels: Plain + Copy + Debug + PartialEq);
fields! { GroupLevels: level: f32, duck: f32, master: f32 }

implements!(IniFile<'static>: Plain + Copy + Debug);

implements!(Manager: Send + Unpin);
methods! { Manager:
    set_view: fn(&mut Manager, i32, i32, i32, i32) -> Result<()>;
    add_emitter: fn(&mut Manager, u64, SoundId, PlayParams) -> Result<(), PlayError>;
    remove_emitter: fn(&mut Manager, u64) -> bool;
    clear_emitters: fn(&mut Manager);
    move_emitter: fn(&mut Manager, u64, Place) -> bool;
    set_emitter_suspended: fn(&mut Manager, u64, bool) -> bool;
    emitter: fn(&Manager, u64) -> Option<EmitterInfo>;
    save: fn(&Manager) -> Result<Vec<u8>>;
    restore: fn(&mut Manager, &[u8]) -> Result<()>;
    set_group_level: fn(&mut Manager, Group, f32);
    set_duck: fn(&mut Manager, Group, f32, u32);
    set_master_level: fn(&mut Manager, f32, u32);
    levels: fn(&Manager, Group) -> GroupLevels;
    set_channels: fn(&mut Manager, Option<usize>);
    load_ini: fn(&mut Manager, &[IniFile<'_>]) -> Result<Vec<Diagnostic>>;
    load_ini_by_name: fn(&mut Manager, &[&str]) -> Result<Vec<Diagnostic>>;
    add_sample: fn(&mut Manager, &str, &[u8]) -> Result<()>;
    preload: fn(&mut Manager, SoundId) -> Result<bool>;
    preload_all: fn(&mut Manager) -> usize;
    play: fn(&mut Manager, SoundId, PlayParams) -> Result<PlayId, PlayError>;
    play_image: fn(&mut Manager, &[u8], u8, PlayParams) -> Result<PlayId, PlayError>;
    stop: fn(&mut Manager, PlayId, u32) -> bool;
    stop_group: fn(&mut Manager, Group, u32);
    finish: fn(&mut Manager, PlayId) -> bool;
    leave_loop: fn(&mut Manager, PlayId) -> bool;
    set_volume: fn(&mut Manager, PlayId, f32) -> bool;
    set_pan: fn(&mut Manager, PlayId, f32) -> bool;
    set_place: fn(&mut Manager, PlayId, Place) -> bool;
    set_play_paused: fn(&mut Manager, PlayId, bool) -> bool;
    set_paused: fn(&mut Manager, bool);
    sounds: fn(&Manager) -> &[Arc<Sound>];
    sound: fn(&Manager, SoundId) -> Result<&Sound>;
    find: fn(&Manager, &str) -> Option<SoundId>;
    generation: fn(&Manager) -> u32;
    state: fn(&Manager, PlayId) -> PlayState;
    sound_of: fn(&Manager, PlayId) -> Option<SoundId>;
    is_sounding: fn(&Manager, PlayId) -> bool;
    stats: fn(&Manager) -> Stats;
    counters: fn(&Manager, SoundId) -> Result<Counters>;
    poll_event: fn(&mut Manager) -> Option<Event>;
    add_file_layer: fn(&mut Manager, &str, Arc<dyn FileLayer>);
    remove_source: fn(&mut Manager, &str) -> bool;
    clear_sources: fn(&mut Manager);
    stream: fn(&mut Manager, &str, Repeat, PlayParams) -> Result<PlayId, PlayError>;
    open_sink: fn(&mut Manager, SinkFormat, PlayParams) -> Result<PlayId, PlayError>;
    write_sink: fn(&mut Manager, PlayId, &[u8]) -> Result<Option<usize>>;
    sink_status: fn(&mut Manager, PlayId) -> Result<Option<SinkStatus>>;
    trace: fn(&mut Manager, Option<&Path>) -> Result<()>;
    with_mixer: fn(Config) -> Result<(Manager, Mixer)>;
    with_buffers: fn(Config, Box<dyn BufferApi>) -> Result<(Manager, Refiller)>;
    tick: fn(&mut Manager, u32);
    set_buffer_api: fn(&mut Manager, Option<Box<dyn BufferApi>>) -> Result<()>;
}

implements!(Mixer: Send + Sync + Unpin);
methods! { Mixer:
    render: fn(&mut Mixer, &mut [[f32; 2]]);
    render_i16: fn(&mut Mixer, &mut [[i16; 2]]);
}

implements!(Party: Plain + Clone + Debug + PartialEq + Display);
fields! { Party: play: PlayId, sound: Option<SoundId>, loudness: f32, definition: Arc<Sound> }

implements!(Place: Plain + Copy + Debug + Eq);
fields! { Place: x: i32, y: i32, cell: u32 }
methods! { Place: new: fn(i32, i32, u32) -> Place; }

implements!(PlayError: Plain + Clone + Eq + From<Error> + StdError);
const _: fn(Reason) -> PlayError = PlayError::Refused;
const _: fn(Error) -> PlayError = PlayError::Failed;

implements!(PlayId: Plain + Copy + Debug + Eq + Hash + Display);

implements!(PlayParams: Plain + Copy + Debug + PartialEq + Default);
methods! { PlayParams:
    volume: fn(PlayParams, f32) -> PlayParams;
    pan: fn(PlayParams, f32) -> PlayParams;
    group: fn(PlayParams, Group) -> PlayParams;
    place: fn(PlayParams, Place) -> PlayParams;
    skip_attack: fn(PlayParams) -> PlayParams;
}

implements!(PlayState: Plain + Copy + Debug + Eq);
variants! { PlayState: Gone, Playing, Resting, Queued }

implements!(Reason: Plain + Copy + Debug + Eq + Hash + Display);
variants! { Reason:
    Limit, Interrupt, Priority, Inaudible, NoSample, Full, NoBuffer, Channels, Finished, Stopped, OutOfRange, Stalled,
    ReadFailed,
}

implements!(Refiller: Send + Sync + Unpin + Clone);
methods! { Refiller: refill: fn(&Refiller); }

implements!(Repeat: Plain + Copy + Debug + Eq);
variants! { Repeat: Once, Forever }

implements!(Severity: Plain + Copy + Debug + Eq + Hash);
variants! { Severity: Error, Warning, Note }

implements!(SinkFormat: Plain + Copy + Debug + Eq);
methods! { SinkFormat: new: fn(u32, u32, u32) -> Result<SinkFormat>; }

implements!(SinkStatus: Plain + Copy + Debug + Eq);
fields! { SinkStatus: frames_heard: u64, frames_written: u64, room_bytes: usize }

implements!(Sound: Plain + Clone + Debug + PartialEq);
fields! { Sound:
    name: String, samples: Vec<String>, priority: u8, volume: f64, min_volume: f64, range: u32, limit: u32,
    loop_count: u32, delay_ms: RangeInclusive<u32>, fshift: RangeInclusive<i32>, vshift: RangeInclusive<i32>,
    control: Control, sound_type: SoundType, attack_count: u8, decay_count: u8,
}

implements!(SoundId: Plain + Copy + Debug + Ord + Hash);
methods! { SoundId:
    new: fn(u16) -> SoundId;
    index: fn(SoundId) -> usize;
}

implements!(Stats: Plain + Copy + Debug + Eq);
fields! { Stats: channels: usize, voices_in_use: usize, live_plays: usize, emitters: usize, cache_bytes: usize }

implements!(TeamType: Plain + Clone + Debug + Eq);
fields! { TeamType: id: String, name: Option<String>, priority: i32 }

implements!(Teams: Plain + Clone + Debug);
methods! { Teams:
    load: fn(&[IniFile<'_>]) -> Result<Teams>;
    priority: fn(&Teams, &str) -> Option<i32>;
    suspend_priority: fn(&Teams) -> i32;
    types: fn(&Teams) -> &[TeamType];
    diagnostics: fn(&Teams) -> &[Diagnostic];
    can_recruit: fn(i32, i32) -> bool;
    is_emptied: fn(i32, i32) -> bool;
}

const _: fn(Result<u8>) -> std::result::Result<u8, Error> = |result| result;
const _: fn(Result<u8, i8>) -> std::result::Result<u8, i8> = |result| result;

fn generic_methods<'a>(
    manager: &'a mut Manager,
    paths: [impl AsRef<Path>; 3],
    log: impl FnMut(Severity, &str) + Send + 'static,
    is_revealed: impl FnMut(u32) -> bool + Send + 'static,
    (name, bytes): (&'a str, &'a [u8]),
) -> (Config, IniFile<'a>, impl ExactSizeIterator<Item = EmitterInfo>) {
    let [folder, archive, game] = paths;
    let _: [Result<()>; 2] = [manager.add_directory(folder), manager.add_archive(archive)];
    let _: Result<Vec<Diagnostic>> = manager.mount_game(game);
    (Config::default().log(log).is_revealed(is_revealed), IniFile::new(name, bytes), manager.emitters())
}

/// These two are not `non_exhaustive`, so they cannot grow.
fn closed_types(status: BufferStatus) -> Cursors {
    match status {
        BufferStatus::Playing | BufferStatus::Stopped => Cursors { play: 0, write: 0 },
    }
}

implements!(Box<dyn Buffer>: Send);
implements!(Box<dyn BufferApi>: Send);
implements!(Box<dyn FileLayer>: Send + Sync);
implements!(Box<dyn FileReader>: Read + Seek + Send + Sync);

fn any_reader_is_a_file(reader: impl Read + Seek + Send + Sync + 'static) -> Box<dyn FileReader> {
    Box::new(reader)
}

/// A host's own type, with the fewest traits and methods that it needed.
struct Host<T>(T);

impl<T: Send + Sync> FileLayer for Host<T> {
    fn open(&self, _: &str) -> io::Result<Option<Box<dyn FileReader>>> {
        unreachable!()
    }
}

#[rustfmt::skip]
impl<T: Send> BufferApi for Host<T> {
    fn create(&mut self, _: BufferFormat) -> Result<Box<dyn Buffer>, BufferError> { unreachable!() }
    fn can_pan(&self) -> bool { unreachable!() }
}

#[rustfmt::skip]
impl<T: Send> Buffer for Host<T> {
    fn write(&mut self, _: u32, _: &[[i16; 2]]) -> Result<(), BufferError> { unreachable!() }
    fn play(&mut self, _: bool) -> Result<(), BufferError> { unreachable!() }
    fn stop(&mut self) -> Result<(), BufferError> { unreachable!() }
    fn rewind(&mut self) -> Result<(), BufferError> { unreachable!() }
    fn cursors(&mut self) -> Result<Cursors, BufferError> { unreachable!() }
    fn status(&mut self) -> Result<BufferStatus, BufferError> { unreachable!() }
    fn set_volume(&mut self, _: i32) -> Result<(), BufferError> { unreachable!() }
    fn set_pan(&mut self, _: i32) -> Result<(), BufferError> { unreachable!() }
    fn restore(&mut self) -> Result<(), BufferError> { unreachable!() }
}

#[test]
fn the_groups_keep_their_numbers() {
    let groups = [Group::Effects, Group::Speech, Group::Music, Group::Movie, Group::System];
    assert_eq!(groups.map(|group| group as u32), [0, 1, 2, 3, 4]);
}
