//! A manager with a device of its own, heard through a PulseAudio server that each test starts for itself.
#![cfg(target_os = "linux")]
#![allow(dead_code, reason = "the shared helpers have more than these tests use")]

mod c;
mod cli_support;

use std::f64::consts::TAU;
use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::net::UnixStream;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use c::{Program, project};
use cli_support::{Desk, wav};

/// It turns a hang on a busy machine into a failure.
const PATIENCE: Duration = Duration::from_secs(120);
const HUM_HZ: f64 = 500.0;

const INI: &str = "[SoundList]\n0=HUM\n1=HUSH\n2=BEEP\n[HUM]\nControl=LOOP\n[HUSH]\nLimit=1\n[BEEP]\nSounds=HUM\n";

/// The hum is at half of full scale, and the host pans it half way to the right.
const PANNED: [f64; 2] = [0.25, 0.5];

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// A game's folder and a host for it. ALSA's default device is `device`, in which `server` is the test's server.
struct Game {
    desk: Desk,
    host: Program,
}

impl Game {
    fn new(device: &str) -> Self {
        let hum: Vec<_> =
            (0..16_000).map(|at| (16384.0 * (TAU * HUM_HZ * f64::from(at) / 8000.0).sin()) as i16).collect();
        let desk = Desk::new().with("SOUND.INI", INI).with("HUM.WAV", wav(&hum)).with("HUSH.WAV", wav(&[0; 800]));
        let server = format!("pcm.server {{ type pulse server \"unix:{}\" }}", desk.path("socket").display());
        let sample = include_str!("../docs/outputs.md").split("```").nth(1).unwrap().strip_prefix('c').unwrap();
        let desk = desk.with("asound.conf", format!("{server}\npcm.!default {device}")).with("sample.c", sample);
        Self {
            host: Program::new().compile([project("c_tests/device_host.c"), desk.path("sample.c")]).link_shared(),
            desk,
        }
    }

    fn command(&self, mut command: Command) -> Command {
        let socket = format!("unix:{}", self.desk.path("socket").display());
        command.env("HOME", self.desk.path("")).env("XDG_RUNTIME_DIR", self.desk.path("")).env("PULSE_SERVER", socket);
        command.env("ALSA_CONFIG_PATH", self.desk.path("asound.conf")).env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        command
    }

    fn start_host(&self) -> Host {
        let mut command = self.command(self.host.command());
        let mut child = command.arg(self.desk.path("")).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (out, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        thread::spawn(move || out.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Host { process: Running(child), lines, said: Vec::new() }
    }

    fn start_server(&self, rate: u32) -> Running {
        let socket = self.desk.path("socket");
        _ = fs::remove_file(&socket);
        let mut command = self.command(Command::new("pulseaudio"));
        command.args([
            "-n",
            "--daemonize=no",
            "--exit-idle-time=-1",
            "--use-pid-file=no",
            "--realtime=no",
            "--high-priority=no",
        ]);
        command.args(["-L", &format!("module-null-sink sink_name=card rate={rate} channels=2 norewinds=1")]);
        command.args(["-L", &format!("module-native-protocol-unix socket={} auth-anonymous=1", socket.display())]);
        let (server, began) = (Running(command.stderr(Stdio::null()).spawn().unwrap()), Instant::now());
        while UnixStream::connect(&socket).is_err() {
            assert!(began.elapsed() < PATIENCE, "the server did not start");
            thread::sleep(Duration::from_millis(20));
        }
        server
    }

    fn start_recorder(&self) -> Running {
        let mut command = self.command(Command::new("parec"));
        command.args(["-d", "card.monitor", "--latency-msec=20", "--format=s16le", "--rate=48000", "--channels=2"]);
        Running(command.stdout(Stdio::piped()).spawn().unwrap())
    }
}

/// Listens until a fifth of a second has been the hum at these levels. A busy machine may leave gaps in it.
#[track_caller]
fn assert_hums(recorder: &mut Running, levels: [f64; 2]) {
    let (mut window, mut heard, mut good) = ([0; 4 * 480], [0.0; 2], 0);
    for _ in 0..100 * PATIENCE.as_secs() {
        recorder.0.stdout.as_mut().unwrap().read_exact(&mut window).unwrap();
        heard = [0, 1].map(|side| {
            let values = window.as_chunks().0.iter().skip(side).step_by(2).map(|&it| f64::from(i16::from_le_bytes(it)));
            let phases = (0..).map(|at| (TAU * HUM_HZ * f64::from(at) / 48_000.0).sin_cos());
            let (x, y) = values.zip(phases).fold((0.0, 0.0), |(x, y), (it, (sin, cos))| (x + it * sin, y + it * cos));
            x.hypot(y) / 240.0 / 32768.0
        });
        good += usize::from((0..2).all(|side| (heard[side] - levels[side]).abs() < 0.005));
        if good == 20 {
            return;
        }
    }
    panic!("heard {heard:?}, expected {levels:?}");
}

struct Host {
    process: Running,
    lines: Receiver<String>,
    said: Vec<String>,
}

impl Host {
    #[track_caller]
    fn wait_for(&mut self, text: &str) {
        let deadline = Instant::now() + PATIENCE;
        while let Ok(line) = self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            self.said.push(line.clone());
            if line.contains(text) {
                return;
            }
        }
        panic!("no {text:?} in {:#?}", self.said);
    }

    /// Gives all that it said.
    fn quit(mut self) -> Vec<String> {
        drop(self.process.0.stdin.take());
        assert!(self.process.0.wait().unwrap().success());
        self.said.into_iter().chain(self.lines).collect()
    }
}

#[test]
#[cfg(not(feature = "device"))]
fn a_build_without_the_feature_says_so() {
    Game::new("server").start_host().wait_for("error: this ts-sound was built without the feature `device`");
}

#[cfg(feature = "device")]
mod with_the_feature {
    use super::*;

    #[test_support::needs(pulseaudio, parec)]
    #[test]
    fn the_manuals_program_plays_a_sound_and_ends() {
        let game = Game::new("server");
        let (_server, mut recorder) = (game.start_server(48_000), game.start_recorder());
        thread::scope(|scope| {
            let mut host = game.command(game.host.command());
            host.arg(game.desk.path("")).arg("BEEP");
            scope.spawn(move || c::output_of(&mut host));
            assert_hums(&mut recorder, [0.5; 2]);
        });
    }

    #[test_support::needs(pulseaudio, parec)]
    #[test]
    fn plays_keep_time_with_no_server_and_are_heard_whenever_there_is_one() {
        let game = Game::new("server");
        let mut host = game.start_host();
        for rate in [48_000, 44_100] {
            host.wait_for("log: there is no sound device");
            (0..3).for_each(|_| host.wait_for("finished"));
            let _server = game.start_server(rate);
            host.wait_for("a device");
            assert_hums(&mut game.start_recorder(), PANNED);
        }
        host.wait_for("no device");
        (0..3).for_each(|_| host.wait_for("finished"));
        assert_eq!(host.quit().iter().filter(|line| line.starts_with("log:")).count(), 3);
    }

    #[test_support::needs(pulseaudio, parec)]
    #[test]
    fn a_device_of_integers_or_of_one_channel_or_four_gets_its_own_format() {
        // ALSA's converters need a device that can be mapped into memory.
        let mapped = "{ type mmap_emul slave.pcm server }";
        let with_channels = |count: usize, table: &str| {
            let route = format!("{{ type route slave {{ pcm {mapped} channels 2 }} ttable {{ {table} }} }}");
            let bindings: String = (0..count).map(|at| format!("{at} {{ slave a channel {at} }} ")).collect();
            format!("{{ type multi slaves.a {{ pcm {route} channels {count} }} bindings {{ {bindings} }} }}")
        };
        for (device, levels) in [
            (format!("{{ type linear slave {{ pcm {mapped} format S16_LE }} }}"), PANNED),
            (with_channels(1, "0.0 1 0.1 1"), [0.375; 2]),
            (with_channels(4, "0.0 1 1.1 1 2.0 1 3.1 1"), PANNED),
        ] {
            let game = Game::new(&device);
            let (_server, mut host) = (game.start_server(48_000), game.start_host());
            host.wait_for("device");
            assert_eq!(host.said, ["a device"], "{device}");
            assert_hums(&mut game.start_recorder(), levels);
            host.quit();
        }
    }
}
