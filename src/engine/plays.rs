//! The live plays, and the handles that name them.

use std::fmt;
use std::ops::{Index, IndexMut};

use ts_sound_bank::sounds::CHANNELS;

use super::allocator::{Claim, Claims};
use super::play::Play;
use super::registry::NameKey;

pub(crate) const MAX_PLAYS: usize = 1024;

/// There are twice as many slots as plays, so a request skips at most one used slot on average.
const SLOTS: usize = 2 * MAX_PLAYS;

/// Every handle has this bit set, so that a sound id or another small number is never taken for one. The top bit stays
/// clear, because some hosts keep handles in an `int` where -1 means none.
const HANDLE_BIT: u32 = 1 << 30;

/// The handle of a play. Once the play is gone, its handle is not used again for at least 500 million requests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayId(pub(crate) u32);

impl PlayId {
    /// A handle that no play ever has.
    pub(crate) const NONE: Self = Self(0);

    /// Whether any play could have this handle.
    pub(crate) fn is_well_formed(self) -> bool {
        self.0 & HANDLE_BIT != 0
    }

    /// The short number by which logs and traces call the play.
    pub(crate) fn number(self) -> u32 {
        self.0 & !HANDLE_BIT
    }
}

impl fmt::Display for PlayId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.number())
    }
}

/// A request's number. Lower numbers are older.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Serial(u64);

impl Serial {
    pub(super) fn handle(self) -> PlayId {
        PlayId(self.0 as u32 % HANDLE_BIT + HANDLE_BIT)
    }

    fn slot(self) -> usize {
        self.handle().0 as usize % SLOTS
    }
}

pub(super) struct Plays {
    slots: Box<[Option<Play>]>,
    last: Serial,
    oldest_first: SortedSet<Serial>,
    /// The copies that count toward a `Limit`.
    begun: SortedSet<(NameKey, Serial)>,
    /// The plays that hold one of the `Channels=` voices. They are stored together, because each request scans them
    /// all.
    holders: Vec<Claim>,
}

impl Plays {
    pub(super) fn new() -> Self {
        Self {
            slots: (0..SLOTS).map(|_| None).collect(),
            last: Serial(0),
            oldest_first: SortedSet::new(),
            begun: SortedSet::new(),
            holders: Vec::with_capacity(*CHANNELS.end()),
        }
    }

    pub(super) fn next_serial(&mut self) -> Serial {
        self.last = self.upcoming();
        self.last
    }

    pub(super) fn upcoming(&self) -> Serial {
        let mut serial = self.last;
        loop {
            serial.0 += 1;
            if self.slots[serial.slot()].is_none() {
                return serial;
            }
        }
    }

    /// The play is made in its slot, which is quicker than moving it there.
    #[inline(always)]
    pub(super) fn insert(&mut self, serial: Serial, play: impl FnOnce() -> Play) {
        self.oldest_first.insert(serial);
        self.slots[serial.slot()].get_or_insert_with(play);
    }

    pub(super) fn remove(&mut self, serial: Serial) {
        if let Some(key) = self[serial].name_key() {
            self.begun.remove((key, serial));
        }
        self.note_voice_given_up(serial);
        self.oldest_first.remove(serial);
        self.slots[serial.slot()] = None;
    }

    #[inline(always)]
    pub(super) fn note_voice_taken(&mut self, serial: Serial) {
        if let Some(key) = self[serial].name_key() {
            self.begun.insert((key, serial));
        }
        if self[serial].params.group.shares_channels() {
            self.holders.push(self[serial].claim());
        }
    }

    pub(super) fn note_voice_given_up(&mut self, serial: Serial) {
        if let Some(index) = self.holders.iter().position(|holder| holder.serial == serial) {
            self.holders.swap_remove(index);
        }
    }

    pub(super) fn note_new_loudness(&mut self, serial: Serial) {
        let claim = self[serial].claim();
        if let Some(holder) = self.holders.iter_mut().find(|holder| holder.serial == serial) {
            *holder = claim;
        }
    }

    pub(super) fn find(&self, handle: PlayId) -> Option<&Play> {
        self.slots[handle.0 as usize % SLOTS].as_ref().filter(|play| play.serial.handle() == handle)
    }

    pub(super) fn oldest_first(&self) -> &[Serial] {
        &self.oldest_first.0
    }

    pub(super) fn voices_in_use(&self) -> usize {
        self.holders.len()
    }

    pub(super) fn holders(&self) -> &[Claim] {
        &self.holders
    }

    /// The other copies of a play's sound that have begun.
    pub(super) fn copies_of(&self, play: &Play) -> impl Claims {
        let (name, own) = (play.name_key(), play.serial);
        let from = &self.begun.0[self.begun.0.partition_point(|&(key, _)| Some(key) < name)..];
        let copies = from.iter().take_while(move |&&(key, _)| Some(key) == name);
        copies.filter(move |&&(_, serial)| serial != own).map(|&(_, serial)| self[serial].claim())
    }
}

impl Index<Serial> for Plays {
    type Output = Play;

    fn index(&self, serial: Serial) -> &Play {
        self.slots[serial.slot()].as_ref().expect("the engine keeps no serial of a play that is gone")
    }
}

impl IndexMut<Serial> for Plays {
    fn index_mut(&mut self, serial: Serial) -> &mut Play {
        self.slots[serial.slot()].as_mut().expect("the engine keeps no serial of a play that is gone")
    }
}

/// A set in a sorted vector. Unlike a tree, it never allocates after it is created.
struct SortedSet<T>(Vec<T>);

impl<T: Ord> SortedSet<T> {
    fn new() -> Self {
        // A request that arrives when the table is full is stored until it has been refused.
        Self(Vec::with_capacity(MAX_PLAYS + 1))
    }

    fn insert(&mut self, value: T) {
        if self.0.last().is_none_or(|last| *last < value) {
            self.0.push(value);
        } else if let Err(index) = self.0.binary_search(&value) {
            self.0.insert(index, value);
        }
    }

    fn remove(&mut self, value: T) {
        if let Ok(index) = self.0.binary_search(&value) {
            self.0.remove(index);
        }
    }
}
