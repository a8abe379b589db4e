//! The rules against a real manager and mixer, in a made-up world. Every sample is one steady level, so the level of the
//! mix tells which samples play.

use std::cell::Cell;

use ts_sound::{Config, IniFile, Mixer, Place, SoundId};

use super::world::{Address, Kind, ObjectType};
use super::*;
use crate::loops::Loops;

const LIST: &str = "[SoundList]\n0=ENGINE\n1=HUM\n2=ALARM\n3=FALLS\n4=CRACKLE\n5=BANG\n6=REV\n\
    [Defaults]\nLimit=0\n\
    [ENGINE]\nSounds=START ENGINE STOP\nControl=LOOP ATTACK DECAY\n\
    [HUM]\nControl=LOOP\n[ALARM]\nControl=LOOP\n[FALLS]\nControl=LOOP\n[CRACKLE]\nControl=LOOP\n";

/// A sample's level is 64 times 2 to the power of its position.
const SAMPLES: [&str; 9] = ["START", "ENGINE", "STOP", "HUM", "ALARM", "FALLS", "CRACKLE", "BANG", "REV"];
const SAMPLE_FRAMES: u32 = 10;

const RATE: u32 = 8000;
const FRAME_MS: u32 = 50;
const CENTRE: Coord = Coord { x: 300, y: 200, z: 0 };
const FAR_AWAY: Coord = Coord { x: 9000, y: 200, z: 0 };
const SILENCE: [&str; 0] = [];

#[derive(Clone)]
struct Thing {
    address: Address,
    id: ObjectId,
    type_id: TypeId,
    object_type: ObjectType,
    presence: Presence,
    centre: Coord,
    /// Whether it moves, works or runs.
    is_busy: bool,
    is_inert: bool,
    /// How many scans have read it.
    reads: Cell<u32>,
}

impl Object for &Thing {
    fn address(&self) -> Address {
        self.address
    }

    fn id(&self) -> ObjectId {
        self.id
    }

    fn type_id(&self) -> Option<TypeId> {
        self.reads.set(self.reads.get() + 1);
        Some(self.type_id)
    }

    fn read_type(&self) -> ObjectType {
        self.object_type.clone()
    }

    fn presence(&self) -> Presence {
        self.presence
    }

    fn centre(&self) -> Coord {
        self.centre
    }

    fn is_moving(&self) -> bool {
        self.is_busy
    }

    fn is_working(&self) -> bool {
        self.is_busy
    }

    fn is_running(&self) -> bool {
        self.is_busy
    }

    fn is_inert(&self) -> bool {
        self.is_inert
    }
}

/// A lepton is a pixel here, and the game's ids are the list's.
impl World for Vec<Thing> {
    fn objects(&self) -> impl DoubleEndedIterator<Item: Object> {
        self.iter()
    }

    fn place(&self, coord: Coord) -> Place {
        Place::new(coord.x, coord.y, 0)
    }

    fn sound(&self, game_id: i32) -> Option<SoundId> {
        game_id.try_into().ok().map(SoundId::new)
    }
}

struct Game {
    things: Vec<Thing>,
    sounds: ObjectSounds,
    loops: Loops,
    manager: Manager,
    mixer: Mixer,
    listener: Listener,
    view_left: i32,
    now_ms: u32,
}

fn section(kind: Kind, name: &str) -> Section {
    if kind == Kind::Animation { Section::Art(name.into()) } else { Section::Rules(name.into()) }
}

fn owned(keys: &[(Key, &str)]) -> Vec<(Key, String)> {
    keys.iter().map(|&(key, value)| (key, value.into())).collect()
}

/// An uncompressed AUD file.
fn steady_sample(level: i16) -> Vec<u8> {
    let pcm = level.to_le_bytes().repeat((RATE * FRAME_MS * SAMPLE_FRAMES / 1000) as usize);
    let size = (pcm.len() as u32).to_le_bytes();
    [&(RATE as u16).to_le_bytes()[..], &size, &size, &[2, 0], &pcm].concat()
}

impl Game {
    fn new() -> Self {
        let (mut manager, mixer) = Manager::with_mixer(Config::default().sample_rate(RATE).seed(1)).unwrap();
        for (position, name) in SAMPLES.into_iter().enumerate() {
            manager.add_sample(name, &steady_sample(64 << position)).unwrap();
        }
        manager.load_ini(&[IniFile::new("SOUND.INI", LIST.as_bytes())]).unwrap();
        let (things, sounds, loops) = (Vec::new(), ObjectSounds::new(1), Loops::default());
        Self { things, sounds, loops, manager, mixer, listener: Listener::Present, view_left: 0, now_ms: 0 }
    }

    /// A new scenario with one object, whose id is 1.
    fn with(kind: Kind, keys: &[(Key, &str)]) -> Self {
        let mut game = Self::new();
        game.read_type(kind, "THING", keys);
        game.add(kind, "THING");
        game
    }

    fn read_type(&mut self, kind: Kind, name: &str, keys: &[(Key, &str)]) {
        self.sounds.read_type(&section(kind, name), &owned(keys), &self.manager);
    }

    /// Ids count up from 1.
    fn add(&mut self, kind: Kind, name: &str) -> &mut Thing {
        let id = self.things.len() + 1;
        self.things.push_mut(Thing {
            address: id,
            id: id as ObjectId,
            type_id: id,
            object_type: ObjectType {
                kind,
                section: section(kind, name),
                report: None,
                has_next: false,
                keys: Vec::new(),
            },
            presence: Presence::OnMap,
            centre: CENTRE,
            is_busy: kind == Kind::Animation,
            is_inert: false,
            reads: Cell::new(0),
        })
    }

    /// Gives the only object another type. It keeps its address and id, as in the game.
    fn change_type(&mut self, kind: Kind, name: &str) {
        let changed = self.add(kind, name).clone();
        self.things = vec![Thing { address: 1, id: 1, ..changed }];
    }

    fn thing(&mut self) -> &mut Thing {
        &mut self.things[0]
    }

    fn id(&self, name: &str) -> SoundId {
        self.manager.find(name).unwrap()
    }

    /// Runs one frame, and returns the mix at its end.
    fn frame(&mut self) -> [i16; 2] {
        self.sounds.scan(&self.things, &mut self.manager, self.listener);
        self.manager.set_view(self.view_left, 0, 600, 400).unwrap();
        self.now_ms += FRAME_MS;
        self.manager.tick(self.now_ms);
        while let Some(event) = self.manager.poll_event() {
            self.loops.note(&event, &mut self.manager);
        }
        let mut block = [[0; 2]; (RATE * FRAME_MS / 1000) as usize];
        self.mixer.render_i16(&mut block);
        block[block.len() - 1]
    }

    /// The samples that play after so many frames.
    fn heard_after(&mut self, frames: u32) -> Vec<&'static str> {
        let [left, _] = (0..frames).map(|_| self.frame()).last().unwrap();
        let bits = (left + 32) / 64;
        SAMPLES
            .into_iter()
            .enumerate()
            .filter(|(position, _)| bits >> position & 1 == 1)
            .map(|(_, name)| name)
            .collect()
    }

    /// Sooner than any sample ends.
    fn heard(&mut self) -> Vec<&'static str> {
        self.heard_after(2)
    }

    /// After every sample that does not loop has ended.
    fn heard_later(&mut self) -> Vec<&'static str> {
        self.heard_after(4 * SAMPLE_FRAMES + 5)
    }

    fn save_and_load(&mut self) {
        let stored = self.sounds.saved().to_string();
        self.sounds.clear(&mut self.manager);
        self.manager.stop_group(ts_sound::Group::Effects, 0);
        self.sounds.restore(Saved::read(stored.as_bytes()).unwrap(), &mut self.manager);
    }
}

#[test]
fn an_ambient_loop_lasts_while_its_object_is_on_the_map() {
    let mut game = Game::with(Kind::Terrain, &[(Key::Ambient, "engine")]);
    assert_eq!(game.heard(), ["START"]);
    assert_eq!(game.heard_later(), ["ENGINE"]);
    game.thing().presence = Presence::InLimbo;
    assert_eq!(game.heard(), ["STOP"]);
    assert_eq!(game.heard_later(), SILENCE);
    game.thing().presence = Presence::OnMap;
    assert_eq!(game.heard(), ["START"]);
    game.things.clear();
    assert_eq!(game.heard(), ["STOP"]);
    assert_eq!(game.heard_later(), SILENCE);
}

#[test]
fn an_ambient_one_shot_plays_once_for_each_stay_and_ends_with_it() {
    let mut game = Game::with(Kind::Mover, &[(Key::Ambient, "BANG")]);
    assert_eq!(game.heard(), ["BANG"]);
    assert_eq!(game.heard_later(), SILENCE);
    game.thing().presence = Presence::InLimbo;
    game.frame();
    game.thing().presence = Presence::OnMap;
    assert_eq!(game.heard(), ["BANG"]);
    game.thing().presence = Presence::Removed;
    assert_eq!(game.heard(), SILENCE);
}

#[test]
fn a_loop_follows_its_object_and_comes_back_with_the_view() {
    let mut game = Game::with(Kind::Mover, &[(Key::Ambient, "ENGINE")]);
    game.heard_later();
    game.thing().centre.x = 0;
    game.frame();
    assert_eq!(game.frame(), [128, 0]);
    game.thing().centre = FAR_AWAY;
    assert_eq!(game.heard(), SILENCE);
    game.view_left = FAR_AWAY.x - CENTRE.x;
    assert_eq!(game.heard(), ["ENGINE"]);
}

#[test]
fn a_move_sound_outlasts_a_pause_of_three_frames_but_not_four() {
    let mut game = Game::with(Kind::Mover, &[(Key::Move, "ENGINE")]);
    assert_eq!(game.heard(), SILENCE);
    game.thing().is_busy = true;
    assert_eq!(game.heard(), ["START"]);
    for _ in 0..2 {
        assert_eq!(game.heard_later(), ["ENGINE"]);
        game.thing().is_busy = false;
        assert_eq!(game.heard_after(3), ["ENGINE"]);
        game.thing().is_busy = true;
    }
    game.thing().is_busy = false;
    assert_eq!(game.heard(), ["STOP"]);
}

#[test]
fn each_journey_draws_one_of_the_move_sounds_and_a_one_shot_plays_out() {
    let mut game = Game::with(Kind::Mover, &[(Key::Move, "BANG, NOSUCH,REV")]);
    let journey = |_| {
        game.thing().is_busy = true;
        game.frame();
        game.thing().is_busy = false;
        let heard = game.heard_after(6).join("+");
        game.heard_after(SAMPLE_FRAMES);
        heard
    };
    let heard: std::collections::BTreeSet<_> = (0..20).map(journey).collect();
    assert!(heard.iter().eq(["BANG", "REV"]), "{heard:?}");
}

#[test]
fn a_building_is_silent_until_it_has_worked() {
    let mut game = Game::with(Kind::Building, &[(Key::Working, "ENGINE"), (Key::NotWorking, "ALARM")]);
    assert_eq!(game.heard(), SILENCE);
    game.thing().is_busy = true;
    assert_eq!(game.heard_later(), ["ENGINE"]);
    game.thing().is_busy = false;
    assert_eq!(game.heard(), ["STOP", "ALARM"]);
    game.save_and_load();
    assert_eq!(game.heard_later(), ["ALARM"]);
    game.thing().is_busy = true;
    assert_eq!(game.heard(), ["START"]);
}

#[test]
fn a_key_has_no_effect_on_the_wrong_kind_of_object() {
    let mut game = Game::with(Kind::Terrain, &[(Key::Move, "HUM"), (Key::Working, "HUM"), (Key::Stop, "BANG")]);
    game.thing().is_busy = true;
    assert_eq!(game.heard(), SILENCE);
    game.things.clear();
    assert_eq!(game.heard(), SILENCE);
}

#[test]
fn a_later_file_replaces_a_key_only_with_a_listed_sound() {
    let mut game = Game::with(Kind::Building, &[(Key::Ambient, "HUM")]);
    for value in ["FALLS", "<none>", "NOSUCH"] {
        game.read_type(Kind::Building, "THING", &[(Key::Ambient, value)]);
    }
    game.read_type(Kind::Animation, "THING", &[(Key::Ambient, "CRACKLE")]);
    assert_eq!(game.heard(), ["FALLS"]);
}

#[test]
fn a_looping_report_lasts_while_its_animation_runs() {
    let mut game = Game::with(Kind::Animation, &[(Key::Stop, "BANG")]);
    game.thing().object_type.report = Some(game.id("CRACKLE").index() as i32);
    for (is_running, heard) in [(false, &SILENCE[..]), (true, &["CRACKLE"])].repeat(2) {
        game.thing().is_busy = is_running;
        assert_eq!(game.heard_later(), heard);
    }
    game.thing().presence = Presence::Removed;
    assert_eq!(game.heard(), ["BANG"]);
    assert_eq!(game.heard_later(), SILENCE);
}

#[test]
fn an_animation_that_changes_its_type_ends_the_old_types_sounds() {
    let mut game = Game::with(Kind::Animation, &[(Key::Stop, "BANG")]);
    game.thing().object_type.report = Some(game.id("CRACKLE").index() as i32);
    assert_eq!(game.heard(), ["CRACKLE"]);
    game.change_type(Kind::Animation, "NEXT");
    assert_eq!(game.heard(), SILENCE);
    game.things.clear();
    assert_eq!(game.heard(), SILENCE);
}

#[test]
fn a_silent_animation_that_turns_into_one_with_a_loop_is_heard() {
    let mut game = Game::with(Kind::Animation, &[]);
    game.thing().object_type.has_next = true;
    assert_eq!(game.heard(), SILENCE);
    game.change_type(Kind::Animation, "NEXT");
    game.thing().object_type.report = Some(game.id("CRACKLE").index() as i32);
    assert_eq!(game.heard(), ["CRACKLE"]);
}

#[test]
fn a_silent_unit_that_turns_into_one_with_a_sound_is_heard() {
    let mut game = Game::with(Kind::Mover, &[]);
    game.read_type(Kind::Mover, "LARGE", &[(Key::Ambient, "HUM")]);
    assert_eq!(game.heard(), SILENCE);
    game.change_type(Kind::Mover, "LARGE");
    assert_eq!(game.heard(), ["HUM"]);
}

#[test]
fn a_silent_object_is_read_once_until_a_trigger_gives_it_a_sound() {
    let mut game = Game::with(Kind::Terrain, &[]);
    assert_eq!(game.heard_later(), SILENCE);
    assert_eq!(game.thing().reads.get(), 1);
    game.sounds.attach(1, "HUM".into(), &game.manager);
    assert_eq!(game.heard_later(), ["HUM"]);
}

#[test]
fn a_new_object_is_heard_at_an_old_address_and_behind_one_with_no_id() {
    let mut game = Game::with(Kind::Terrain, &[]);
    game.read_type(Kind::Mover, "TANK", &[(Key::Ambient, "HUM")]);
    assert_eq!(game.heard(), SILENCE);
    game.add(Kind::Mover, "TANK").address = 1;
    game.add(Kind::Other, "WAVE").id = -1;
    game.things.remove(0);
    assert_eq!(game.heard_later(), ["HUM"]);
}

#[test]
fn a_scan_reads_half_of_a_crowd_and_none_of_it_is_taken_for_gone() {
    let mut game = Game::new();
    game.read_type(Kind::VoxelAnimation, "DEBRIS", &[(Key::Ambient, "HUM"), (Key::Stop, "BANG")]);
    let count = watchlist::CROWD + 64;
    for _ in 0..count {
        game.add(Kind::VoxelAnimation, "DEBRIS").centre = FAR_AWAY;
    }
    let reads = |game: &Game| game.things.iter().map(|thing| thing.reads.get() as usize).sum::<usize>();
    game.heard();
    for _ in 0..3 {
        let before = reads(&game);
        game.frame();
        assert_eq!((reads(&game) - before, game.manager.emitters().len()), (count / 2, count));
    }
    game.thing().centre = CENTRE;
    assert_eq!(game.heard_after(4), ["HUM"]);
    game.things.remove(0);
    assert_eq!(game.heard_after(4), ["BANG"]);
    assert_eq!(game.manager.emitters().len(), count - 1);
}

#[test]
fn a_report_that_is_no_endless_loop_is_left_to_the_game() {
    let mut game = Game::with(Kind::VoxelAnimation, &[]);
    game.thing().object_type.report = Some(game.id("BANG").index() as i32);
    assert_eq!(game.heard(), SILENCE);
}

#[test]
fn there_is_no_stop_sound_for_an_inert_animation_or_a_cleared_scenario() {
    let mut game = Game::with(Kind::Animation, &[(Key::Stop, "BANG")]);
    game.thing().is_inert = true;
    game.thing().object_type.report = Some(game.id("CRACKLE").index() as i32);
    assert_eq!(game.heard(), ["CRACKLE"]);
    game.things.clear();
    assert_eq!(game.heard(), SILENCE);

    let mut game = Game::with(Kind::Animation, &[(Key::Stop, "BANG")]);
    game.frame();
    game.sounds.clear(&mut game.manager);
    game.things.clear();
    assert_eq!(game.heard(), SILENCE);
}

#[test]
fn stopping_at_a_waypoint_ends_only_what_was_started_there() {
    let mut game = Game::with(Kind::Building, &[(Key::Ambient, "HUM")]);
    game.sounds.loop_at_waypoint(1, CENTRE, Some(1), "ALARM".into());
    for _ in 0..2 {
        game.sounds.loop_at_waypoint(2, CENTRE, None, "ENGINE".into());
    }
    assert_eq!(game.heard_later(), ["ENGINE", "HUM", "ALARM"]);
    let play = game.manager.play(game.id("BANG"), PlayParams::default()).unwrap();
    game.sounds.note_play_at_waypoint(1, play, &game.manager);
    game.sounds.stop_at_waypoint(2, &mut game.manager);
    assert_eq!(game.heard(), ["STOP", "HUM", "ALARM", "BANG"]);
    game.sounds.stop_at_waypoint(1, &mut game.manager);
    assert_eq!(game.heard(), ["STOP", "HUM"]);
    game.save_and_load();
    assert_eq!(game.heard(), ["HUM"]);
}

#[test]
fn an_attached_sound_replaces_the_last_and_ends_with_its_object() {
    let mut game = Game::with(Kind::Mover, &[]);
    for _ in 0..2 {
        game.sounds.attach(1, "BANG".into(), &game.manager);
        assert_eq!(game.heard(), ["BANG"]);
        assert_eq!(game.heard_later(), SILENCE);
    }
    for sound in ["HUM", "ALARM"] {
        game.sounds.attach(1, sound.into(), &game.manager);
        assert_eq!(game.heard_later(), [sound]);
    }
    game.sounds.detach(1);
    assert_eq!(game.heard(), SILENCE);
    game.sounds.attach(1, "HUM".into(), &game.manager);
    game.frame();
    game.things.clear();
    assert_eq!(game.heard(), SILENCE);
    assert_eq!(*game.sounds.saved(), Saved::default());
}

#[test]
fn after_a_load_or_the_briefing_loops_skip_their_attack_and_one_shots_stay_silent() {
    let mut game = Game::with(Kind::Building, &[(Key::Ambient, "ENGINE"), (Key::Working, "BANG")]);
    game.thing().is_busy = true;
    game.sounds.loop_at_waypoint(0, CENTRE, None, "FALLS".into());
    game.sounds.attach(1, "ALARM".into(), &game.manager);
    assert_eq!(game.heard(), ["START", "ALARM", "FALLS", "BANG"]);
    game.save_and_load();
    assert_eq!(game.heard(), ["ENGINE", "ALARM", "FALLS"]);
    game.sounds.suspend(&mut game.manager);
    assert_eq!(game.manager.emitters().len(), 0);
    assert_eq!(game.heard(), ["ENGINE", "ALARM", "FALLS"]);
}

#[test]
fn a_game_saved_without_the_plug_in_takes_its_keys_from_the_rules_in_memory() {
    let mut game = Game::new();
    game.add(Kind::Building, "PLANT").object_type.keys = owned(&[(Key::Ambient, "HUM"), (Key::Ambient, "ENGINE")]);
    assert_eq!(game.heard(), ["ENGINE"]);
}

#[test]
fn one_shots_are_not_kept_for_a_player_who_is_away() {
    let mut game = Game::with(Kind::Building, &[(Key::Ambient, "HUM"), (Key::Working, "BANG")]);
    game.thing().is_busy = true;
    game.listener = Listener::Away;
    assert_eq!(game.heard(), ["HUM"]);
}

#[test]
fn the_menu_pauses_loops_and_lets_other_effects_play() {
    let mut game = Game::with(Kind::Building, &[(Key::Ambient, "ENGINE")]);
    game.frame();
    game.manager.play(game.id("BANG"), PlayParams::default()).unwrap();
    game.loops.set_paused(true, &mut game.manager);
    assert_eq!(game.heard(), ["BANG"]);
    assert_eq!(game.heard_later(), SILENCE);
    game.loops.set_paused(false, &mut game.manager);
    assert_eq!(game.heard(), ["START"]);
}

#[test]
fn an_endless_loop_without_an_owner_plays_one_cycle() {
    let mut game = Game::new();
    game.manager.play(game.id("ENGINE"), PlayParams::default()).unwrap();
    let heard = [SAMPLE_FRAMES / 2, SAMPLE_FRAMES, SAMPLE_FRAMES, SAMPLE_FRAMES].map(|frames| game.heard_after(frames));
    assert_eq!(heard, [&["START"][..], &["ENGINE"], &["STOP"], &SILENCE]);
}

/// Players have stored this format. Never change the file: add another for a new version.
const FORMAT_1: &str = include_str!("../../tests/fixtures/saved-game-1.txt");

#[test]
fn a_game_saved_in_format_1_is_heard_as_it_was() {
    let mut game = Game::new();
    game.sounds.restore(Saved::read(FORMAT_1.as_bytes()).unwrap(), &mut game.manager);
    assert_eq!(game.sounds.saved().to_string(), FORMAT_1);
    game.add(Kind::Mover, "TANK");
    game.add(Kind::Building, "PLANT");
    game.add(Kind::Animation, "FIRE");
    game.add(Kind::Terrain, "ROCK");
    game.frame();
    let name = |id| &game.manager.sound(id).unwrap().name[..];
    let mut playing: Vec<_> = game.manager.emitters().map(|it| (name(it.sound), it.place.y)).collect();
    playing.sort_unstable();
    assert_eq!(playing, [("ALARM", 200), ("ALARM", 200), ("CRACKLE", 200), ("FALLS", -20), ("FALLS", 200)]);
}

#[test]
fn a_damaged_or_newer_stream_is_refused_with_its_cause() {
    for length in 0..FORMAT_1.len() {
        assert_eq!(Saved::read(&FORMAT_1.as_bytes()[..length]).unwrap_err(), "it is damaged");
    }
    assert_eq!(Saved::read(FORMAT_1.replace("300", "3x0").as_bytes()).unwrap_err(), "it is damaged");
    assert_eq!(Saved::read(b"ts-sound\t2\n").unwrap_err(), "a newer ts-sound wrote it, in format 2");
}

#[test]
fn each_example_in_the_manual_gives_an_endless_loop_to_a_key() {
    let blocks =
        include_str!("../../../../docs/object-sounds.md").split("```ini").filter_map(|text| text.split_once("```"));
    let examples: Vec<_> = blocks.filter_map(|(block, _)| block.trim().rsplit_once("; ")).collect();
    assert_eq!(examples.len(), 3);
    for (list, rules) in examples {
        let mut manager = Game::new().manager;
        assert_eq!(manager.load_ini(&[IniFile::new("SOUND01.INI", list.as_bytes())]).unwrap(), []);
        let (key, sound) = rules.lines().last().unwrap().split_once('=').unwrap();
        assert!(key == "Report" || Key::ALL.iter().any(|known| known.name() == key), "{key}");
        assert!(emitters::is_endless(&manager, manager.find(sound).unwrap()));
    }
}
