use super::ramp::Ramp;

/// A group of plays that share a volume slider.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Group {
    /// Sound effects, which share `Channels` voices.
    #[default]
    Effects = 0,
    /// EVA. Outside `Channels`.
    Speech = 1,
    /// The score. Outside `Channels`.
    Music = 2,
    /// A movie's sound track. Outside `Channels`.
    Movie = 3,
    /// Effects that ignore the effects slider, but share its voices.
    System = 4,
}

impl Group {
    pub(crate) const ALL: [Self; 5] = [Self::Effects, Self::Speech, Self::Music, Self::Movie, Self::System];

    /// The numbers are those of the C interface and of saves.
    pub(crate) fn from_number(number: u32) -> Option<Self> {
        Self::ALL.get(number as usize).copied()
    }

    /// Whether its plays compete for the `Channels` voices.
    pub fn shares_channels(self) -> bool {
        matches!(self, Self::Effects | Self::System)
    }
}

/// The factors that apply to a group's plays, each from 0 to 1. During a fade they are the values at the last tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GroupLevels {
    /// The group's slider.
    pub level: f32,
    /// The group's ducking: a temporary factor, such as for music under speech.
    pub duck: f32,
    /// The master level, which applies to every group.
    pub master: f32,
}

/// One of the factors in [`GroupLevels`].
#[derive(Clone, Copy)]
pub(crate) enum Fader {
    Level(Group),
    Duck(Group),
    Master,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Levels {
    groups: [Ramp; Group::ALL.len()],
    ducks: [Ramp; Group::ALL.len()],
    master: Ramp,
}

impl Levels {
    pub(super) fn set(&mut self, fader: Fader, target: f32, ms: u32) {
        let ramp = match fader {
            Fader::Level(group) => &mut self.groups[group as usize],
            Fader::Duck(group) => &mut self.ducks[group as usize],
            Fader::Master => &mut self.master,
        };
        *ramp = ramp.to(target, ms);
    }

    pub(super) fn get(&self, fader: Fader) -> Ramp {
        match fader {
            Fader::Level(group) => self.groups[group as usize],
            Fader::Duck(group) => self.ducks[group as usize],
            Fader::Master => self.master,
        }
    }

    pub(super) fn advance(&mut self, ms: u32) {
        for ramp in self.ducks.iter_mut().chain([&mut self.master]) {
            ramp.advance(ms);
        }
    }

    /// Adopts the fades of a voice in `group`, where they are further on.
    pub(super) fn catch_up(&mut self, group: Group, [duck, master]: [Ramp; 2]) {
        for (own, heard) in [(&mut self.ducks[group as usize], duck), (&mut self.master, master)] {
            if heard.target() == own.target() && heard.ms_left() < own.ms_left() {
                *own = heard;
            }
        }
    }

    pub(super) fn of(&self, group: Group) -> GroupLevels {
        let index = group as usize;
        GroupLevels { level: self.groups[index].now(), duck: self.ducks[index].now(), master: self.master.now() }
    }
}

/// A play's own part of its gain, without the caller's volume.
#[derive(Clone, Copy)]
pub(super) struct Signal {
    pub(super) group: Group,
    pub(super) level: f64,
    pub(super) pan: f32,
}
