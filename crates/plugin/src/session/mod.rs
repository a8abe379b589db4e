//! Keeps ts-sound in step with the running game. All of it runs on the game's thread.

mod objects;
mod speech;
mod tally;

use std::time::{Duration, Instant, UNIX_EPOCH};

use tally::Tally;
use ts_sound::{
    Config, EventKind, Falloff, Group, Manager, Place, PlayError, PlayId, PlayParams, Repeat, Severity, SoundId,
};
use ts_sound_bank::plugin_settings::Settings;

use crate::game::state::{self, TacticalMap};
use crate::loops::Loops;
use crate::objects::ObjectSounds;
use crate::objects::saved::Saved;
use crate::output::SAMPLE_RATE;
use crate::output::thread::AudioThread;
use crate::sound_list::{SoundList, add_game_files};
use crate::{log, windows};

/// The game offers hundreds of ticks a second.
const TICK_INTERVAL: Duration = Duration::from_millis(15);

/// A game with no music asks for the same track in every frame, and each search of its files is slow.
const TRACK_RETRY_INTERVAL: Duration = Duration::from_secs(2);

const TRACE_NAME: &str = "ts-sound.trace";

pub struct Session {
    /// First, so that it ends before the manager.
    audio: AudioThread,
    manager: Manager,
    list: Option<SoundList>,
    objects: ObjectSounds,
    follows_objects: bool,
    /// The waypoint of the trigger action 99 that is running.
    action_waypoint: Option<i32>,
    /// The plug-in's part of the saved game that is being loaded.
    loading: Option<Saved>,
    loops: Loops,
    speech_side: Option<usize>,
    last_line: Option<PlayId>,
    /// The track that the game's playlist has picked.
    music: Option<PlayId>,
    failed_track: Option<(String, Instant)>,
    started: Instant,
    next_tick: Instant,
    view: Option<[i32; 4]>,
    frame_of_view: i32,
    is_in_scenario: bool,
    is_in_movie: bool,
    /// Whether the game lacks the focus.
    is_paused: bool,
    tally: Tally,
}

impl Session {
    pub fn start(settings: &Settings) -> Result<Self, String> {
        let seed = UNIX_EPOCH.elapsed().unwrap_or_default().subsec_micros();
        let config =
            Config::default().sample_rate(SAMPLE_RATE).seed(seed).is_revealed(state::is_revealed).log(write_log);
        let (mut manager, mixer) = Manager::with_mixer(config).map_err(|error| error.to_string())?;
        add_game_files(&mut manager);
        manager.set_channels(settings.channels);
        manager.set_pan_width(settings.pan_width);
        manager.set_falloff(Falloff::Original);
        let now = Instant::now();
        Ok(Self {
            audio: AudioThread::start(mixer, settings.latency_ms)?,
            manager,
            list: None,
            objects: ObjectSounds::new(seed.into()),
            follows_objects: false,
            action_waypoint: None,
            loading: None,
            loops: Loops::default(),
            speech_side: None,
            last_line: None,
            music: None,
            failed_track: None,
            started: now,
            next_tick: now,
            view: None,
            frame_of_view: 0,
            is_in_scenario: false,
            is_in_movie: false,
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
        self.loops.set_paused(state::is_stopped_for_menu(), &mut self.manager);
        if now >= self.next_tick {
            self.next_tick = now + TICK_INTERVAL;
            self.audio.check()?;
            self.tick(now);
        }
        Ok(())
    }

    /// Plays one of the game's sounds, at a place on the map if it has one.
    pub fn play_effect(&mut self, game_id: i32, params: PlayParams, place: Option<Place>) -> Option<PlayId> {
        let sound = self.find_sound(game_id)?;
        // A paused manager would keep them all for the moment that the player comes back.
        if self.is_paused || state::is_quiet() {
            return None;
        }
        // The effects slider beeps before any tick has seen it move.
        self.follow_levels();
        if place.is_some() && self.has_view_moved() {
            self.follow_view();
        }
        self.tally.requested += 1;
        let play = report(self.manager.play(sound, place.map_or(params, |place| params.place(place))));
        self.take_events();
        play
    }

    /// Returns whether the track plays. `volume` is from 0 to 255.
    pub fn start_music(&mut self, name: &str, volume: i32) -> bool {
        if self.failed_track.as_ref().is_some_and(|(track, at)| track == name && at.elapsed() < TRACK_RETRY_INTERVAL) {
            return false;
        }
        self.set_music_volume(volume);
        self.music = report(self.manager.stream(name, Repeat::Once, PlayParams::default().group(Group::Music)));
        self.failed_track = self.music.is_none().then(|| (name.to_owned(), Instant::now()));
        self.music.is_some()
    }

    /// True through a fade too. The game's driver stops everything when the focus goes, and the playlist relies on that.
    pub fn is_music_playing(&mut self) -> bool {
        if self.is_paused {
            self.stop_music();
        }
        self.music.is_some_and(|play| self.manager.is_sounding(play))
    }

    /// Also cuts a fade short.
    pub fn stop_music(&mut self) {
        if self.music.take().is_some() {
            self.manager.stop_group(Group::Music, 0);
        }
    }

    pub fn fade_music(&mut self, fade_ms: u32) {
        if let Some(play) = self.music {
            self.manager.stop(play, fade_ms);
        }
    }

    /// `volume` is from 0 to 255.
    pub fn set_music_volume(&mut self, volume: i32) {
        self.manager.set_group_level(Group::Music, level(volume));
    }

    /// Stops all that is heard, as the game's driver does for a full-screen movie. Lines that wait are spoken after
    /// the movie, and the loops of objects come back.
    pub fn begin_movie(&mut self) {
        self.is_in_movie = true;
        self.stop_music();
        self.manager.stop_group(Group::Effects, 0);
        self.manager.stop_group(Group::System, 0);
        self.take_events();
        if !self.is_in_scenario {
            // The lines that wait are about a battle that is over.
            self.manager.stop_speech();
        } else if let Some(line) = self.last_line {
            self.manager.stop(line, 0);
        }
    }

    pub fn end_movie(&mut self) {
        self.is_in_movie = false;
    }

    /// The game clears the scenario before each start, restart and load.
    pub fn clear_scenario(&mut self) {
        self.objects.clear(&mut self.manager);
        self.manager.stop_speech();
    }

    fn find_sound(&self, game_id: i32) -> Option<SoundId> {
        self.list.as_ref()?.find(game_id)
    }

    fn tick(&mut self, now: Instant) {
        let generation = self.manager.generation();
        if let Some(list) = &mut self.list {
            list.reload_if_saved(&mut self.manager);
        }
        if self.manager.generation() != generation {
            self.objects.suspend(&mut self.manager);
        }
        self.follow_levels();
        // Giving the view starts loops again, and checks every emitter. Only a new frame changes the shroud or an object.
        let is_stale = self.frame_of_view != state::frame() || self.has_view_moved();
        if is_stale && !self.is_in_movie && !state::is_stopped_for_menu() {
            self.follow_view();
        }
        self.manager.tick((now - self.started).as_millis() as u32);
        self.take_events();
    }

    fn follow_scenario(&mut self) {
        let is_in_scenario = state::is_scenario_running();
        if std::mem::replace(&mut self.is_in_scenario, is_in_scenario) == is_in_scenario {
            return;
        }
        if !is_in_scenario {
            // The scenario may still go on: the game also leaves it to show the briefing again.
            self.objects.suspend(&mut self.manager);
            self.manager.stop_group(Group::Effects, 0);
        } else if let Some(list) = &mut self.list {
            list.look_in_new_archives(&mut self.manager);
        }
    }

    fn follow_levels(&mut self) {
        self.follow_level(Group::Effects, state::effects_slider().clamp(0.0, 1.0));
        self.follow_level(Group::Speech, level(state::speech_volume()));
        let master = level(state::master_volume());
        if self.manager.levels(Group::Effects).master != master {
            self.manager.set_master_level(master, 0);
        }
    }

    fn follow_level(&mut self, group: Group, level: f32) {
        if self.manager.levels(group).level != level {
            self.manager.set_group_level(group, level);
        }
    }

    fn has_view_moved(&self) -> bool {
        self.view != TacticalMap::current().map(TacticalMap::view)
    }

    /// Also makes ts-sound check the shroud again.
    fn follow_view(&mut self) {
        self.frame_of_view = state::frame();
        self.view = TacticalMap::current().map(TacticalMap::view);
        if let Some([left, top, width, height]) = self.view {
            // It is empty until the game has laid out its screen.
            let _ = self.manager.set_view(left, top, width, height);
        }
    }

    fn take_events(&mut self) {
        while let Some(event) = self.manager.poll_event() {
            self.tally.count(&event);
            if event.subject.group == Group::Speech && event.kind == EventKind::Started {
                self.last_line = Some(event.subject.play);
            }
            self.loops.note(&event, &mut self.manager);
        }
    }
}

fn level(volume: i32) -> f32 {
    volume.clamp(0, 255) as f32 / 255.0
}

/// A refusal is normal in a battle, and a failure goes to the log.
fn report<T>(answer: Result<T, PlayError>) -> Option<T> {
    if let Err(PlayError::Failed(error)) = &answer {
        log::once(format_args!("warning: {error}"));
    }
    answer.ok()
}

fn write_log(severity: Severity, message: &str) {
    log::once(format_args!("{}: {message}", if severity == Severity::Note { "note" } else { "warning" }));
}
