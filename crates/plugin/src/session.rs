//! ts-sound as it follows the running game. It is for the game's thread.

use std::fmt;
use std::time::{Duration, Instant, UNIX_EPOCH};

use ts_sound::{
    Config, Event, EventKind, Group, Manager, Place, PlayError, PlayId, PlayParams, Reason, Repeat, Severity,
};

use crate::game::state::{self, TacticalMap};
use crate::output::SAMPLE_RATE;
use crate::output::thread::AudioThread;
use crate::settings::Settings;
use crate::sound_list::{SoundList, add_game_files};
use crate::{log, windows};

/// The game offers hundreds of ticks a second.
const TICK_INTERVAL: Duration = Duration::from_millis(15);

/// The game is serviced at least once a frame, so a longer step is a saved game being loaded.
const LONGEST_FRAME_STEP: i32 = 100;

const TRACE_NAME: &str = "ts-sound.trace";

/// Speech or music: one stream at a time, which the game's own queue or playlist picks.
#[derive(Clone, Copy)]
pub enum Stream {
    Speech,
    Music,
}

impl Stream {
    fn group(self) -> Group {
        match self {
            Self::Speech => Group::Speech,
            Self::Music => Group::Music,
        }
    }
}

pub struct Session {
    /// First, so that it ends before the manager.
    audio: AudioThread,
    manager: Manager,
    list: Option<SoundList>,
    streams: [Option<PlayId>; 2],
    started: Instant,
    next_tick: Instant,
    scenario: Scenario,
    view: Option<[i32; 4]>,
    is_paused: bool,
    tally: Tally,
}

/// Nothing tells the plug-in that a scenario ends, so it goes by the map and the frame.
struct Scenario {
    map: Option<TacticalMap>,
    frame: i32,
    is_loading: bool,
}

impl Session {
    pub fn start(settings: &Settings) -> Result<Self, String> {
        let seed = UNIX_EPOCH.elapsed().unwrap_or_default().subsec_micros();
        let config =
            Config::default().sample_rate(SAMPLE_RATE).seed(seed).is_revealed(state::is_revealed).log(write_log);
        let (mut manager, mixer) = Manager::with_mixer(config).map_err(|error| error.to_string())?;
        add_game_files(&mut manager);
        manager.set_channels(settings.channels);
        let now = Instant::now();
        Ok(Self {
            audio: AudioThread::start(mixer)?,
            manager,
            list: None,
            streams: [None; 2],
            started: now,
            next_tick: now,
            scenario: Scenario { map: None, frame: 0, is_loading: true },
            view: None,
            is_paused: false,
            tally: Tally::default(),
        })
    }

    pub fn load_sound_list(&mut self, settings: &Settings) -> Result<(), String> {
        let list = self.list.insert(SoundList::load(&mut self.manager).map_err(|error| error.to_string())?);
        if settings.reload {
            list.watch();
        }
        Ok(())
    }

    pub fn start_trace(&mut self) {
        match self.manager.trace(Some(&windows::beside_plugin(TRACE_NAME))) {
            Ok(()) => log::once(format_args!("Tracing to {TRACE_NAME}.")),
            Err(error) => log::once(format_args!("warning: there is no trace: {error}")),
        }
    }

    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// Catches up with the game. Every hook starts with it, since the game also waits for sounds with no service.
    pub fn update(&mut self, now: Instant) -> Result<(), String> {
        let is_paused = !state::is_audible();
        if std::mem::replace(&mut self.is_paused, is_paused) != is_paused {
            self.manager.set_paused(is_paused);
        }
        self.follow_scenario();
        if now >= self.next_tick {
            self.next_tick = now + TICK_INTERVAL;
            self.audio.check()?;
            self.tick(now);
        }
        Ok(())
    }

    /// Plays one of the game's sounds, at a place on the map if it has one.
    pub fn play_effect(&mut self, game_id: i32, params: PlayParams, place: Option<Place>) {
        let Some(sound) = self.list.as_ref().and_then(|list| list.find(game_id)) else { return };
        // A paused manager would keep them all for the moment that the player comes back.
        if self.is_paused || state::is_quiet() {
            return;
        }
        // The effects slider beeps before any tick has seen it move.
        self.follow_levels();
        if place.is_some() && self.view != TacticalMap::current().map(TacticalMap::view) {
            self.follow_view();
        }
        self.tally.requested += 1;
        report(self.manager.play(sound, place.map_or(params, |place| params.place(place))));
        self.take_events();
    }

    /// Tells whether it plays.
    pub fn start_stream(&mut self, stream: Stream, name: &str, volume: i32) -> bool {
        self.set_volume(stream, volume);
        let params = PlayParams::default().group(stream.group());
        self.streams[stream as usize] = report(self.manager.stream(name, Repeat::Once, params));
        self.streams[stream as usize].is_some()
    }

    /// True through a fade too. The game's driver stops all when the focus goes, and the game counts on that when it
    /// waits for a line to end.
    pub fn is_playing(&mut self, stream: Stream) -> bool {
        if self.is_paused {
            self.stop(stream);
        }
        self.streams[stream as usize].is_some_and(|play| self.manager.is_sounding(play))
    }

    /// Also cuts a fade short.
    pub fn stop(&mut self, stream: Stream) {
        if self.streams[stream as usize].take().is_some() {
            self.manager.stop_group(stream.group(), 0);
        }
    }

    pub fn fade_out(&mut self, stream: Stream, fade_ms: u32) {
        if let Some(play) = self.streams[stream as usize] {
            self.manager.stop(play, fade_ms);
        }
    }

    /// `volume` is from 0 to 255.
    pub fn set_volume(&mut self, stream: Stream, volume: i32) {
        self.manager.set_group_level(stream.group(), level(volume));
    }

    fn tick(&mut self, now: Instant) {
        if let Some(list) = &mut self.list {
            list.reload_if_saved(&mut self.manager);
        }
        self.follow_levels();
        self.follow_view();
        self.manager.tick((now - self.started).as_millis() as u32);
        self.take_events();
    }

    fn follow_scenario(&mut self) {
        let (map, frame, last) = (TacticalMap::current(), state::frame(), &self.scenario);
        let is_another = map != last.map || !(0..=LONGEST_FRAME_STEP).contains(&frame.wrapping_sub(last.frame));
        let has_begun = last.is_loading && !is_another && frame != last.frame;
        if is_another && !last.is_loading {
            self.manager.stop_group(Group::Effects, 0);
        }
        if has_begun && let Some(list) = &mut self.list {
            list.look_in_new_archives(&mut self.manager);
        }
        self.scenario = Scenario { map, frame, is_loading: is_another || (last.is_loading && !has_begun) };
    }

    fn follow_levels(&mut self) {
        let levels = self.manager.levels(Group::Effects);
        let (slider, master) = (state::effects_slider().clamp(0.0, 1.0), level(state::master_volume()));
        if levels.level != slider {
            self.manager.set_group_level(Group::Effects, slider);
        }
        if levels.master != master {
            self.manager.set_master_level(master, 0);
        }
    }

    /// Also has ts-sound look at the shroud again.
    fn follow_view(&mut self) {
        self.view = TacticalMap::current().map(TacticalMap::view);
        if let Some([left, top, width, height]) = self.view {
            // It is empty until the game has laid out its screen.
            let _ = self.manager.set_view(left, top, width, height);
        }
    }

    fn take_events(&mut self) {
        while let Some(event) = self.manager.poll_event() {
            self.tally.count(&event);
            // No sooner, since a loop that is finished while it is queued or in its `PREDELAY` is never heard.
            if event.kind == EventKind::Started && event.subject.definition.is_endless() {
                self.manager.finish(event.subject.play);
            }
        }
    }
}

fn level(volume: i32) -> f32 {
    volume.clamp(0, 255) as f32 / 255.0
}

/// A refusal is normal in a battle, and a failure goes to the log.
fn report(answer: Result<PlayId, PlayError>) -> Option<PlayId> {
    if let Err(PlayError::Failed(error)) = &answer {
        log::once(format_args!("warning: {error}"));
    }
    answer.ok()
}

fn write_log(severity: Severity, message: &str) {
    log::once(format_args!("{}: {message}", if severity == Severity::Note { "note" } else { "warning" }));
}

/// What became of the effects.
#[derive(Default)]
pub struct Tally {
    requested: u64,
    heard: u64,
    cut_off: u64,
    inaudible: u64,
}

impl Tally {
    fn count(&mut self, event: &Event) {
        match (event.subject.sound, event.kind, event.reason) {
            (None, ..) => {}
            (_, EventKind::Started, _) => self.heard += 1,
            (_, EventKind::Displaced, _) => self.cut_off += 1,
            (_, EventKind::Refused | EventKind::Dropped, Some(Reason::Inaudible)) => self.inaudible += 1,
            _ => {}
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { requested, heard, cut_off, inaudible } = self;
        write!(f, "{requested} requested, {inaudible} out of range, {heard} heard, {cut_off} cut off")
    }
}
