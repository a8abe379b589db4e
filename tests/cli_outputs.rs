//! What the commands write is whole, or else leaves what was there.

#![cfg(feature = "cli")]

mod cli_support;

use std::fs;
use std::process::Stdio;

use cli_support::{Desk, wav};

fn desk() -> Desk {
    Desk::new()
        .with("SOUND.INI", "[SoundList]\n0=HUM\n[HUM]\nControl=LOOP\n")
        .with("HUM.WAV", wav(&[8192; 8000]))
        .with("long.scene", "0 play HUM\n2000s end\n")
        .with("out/old.wav", "precious")
}

fn names_in_out(desk: &Desk) -> Vec<String> {
    fs::read_dir(desk.path("out")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[track_caller]
fn assert_untouched(desk: &Desk) {
    assert_eq!(names_in_out(desk), ["old.wav"]);
    assert_eq!(fs::read(desk.path("out/old.wav")).unwrap(), b"precious");
}

#[test]
fn a_name_that_promises_another_format_is_refused() {
    let desk = desk();
    desk.run("render HUM SOUND.INI -o out/x.ogg").fails("only WAV can be written; name it out/x.wav");
    desk.run("render HUM SOUND.INI -o out/X.AUD").fails("only WAV can be written");
    desk.run("render HUM SOUND.INI --timeline out/x.png").fails("only SVG can be written");
    assert_untouched(&desk);
}

#[test]
fn two_outputs_of_one_name_are_refused_before_either_is_written() {
    let desk = desk();
    desk.run("render HUM SOUND.INI -o out/old.wav --timeline out/../out/old.wav").fails("need a name each");
    desk.run("render HUM SOUND.INI -o out/new --timeline out/../out/new").fails("need a name each");
    assert_untouched(&desk);
}

#[test]
fn no_file_of_a_mod_is_written_over() {
    let files = [
        ("THEME.INI", &b"[Themes]\n0=SONG\n"[..]),
        ("EVA.INI", b"[DialogList]\n0=HELLO\n"),
        ("RULES.INI", b"[General]\nName=Mine\n"),
        ("INI/included.txt", b"[HUM]\nLimit=1\n"),
        ("audio.idx", b"GABA\x02\0\0\0\0\0\0\0"),
        ("SPEECH01.MIX", &[0; 10]),
        ("SONG.WAV", &wav(&[1; 8])),
        ("HELLO.WAV", &wav(&[2; 8])),
    ];
    let desk = files.iter().fold(desk(), |desk, (name, contents)| desk.with(name, contents));
    for (name, contents) in files {
        for option in ["-o", "--timeline"] {
            desk.run(&format!("render HUM . {option} {name}")).fails("name another file to write");
        }
        assert_eq!(fs::read(desk.path(name)).unwrap(), contents);
    }
}

#[test]
fn an_earlier_output_or_an_empty_file_is_replaced_whatever_its_name() {
    let desk = desk().with("heard", "").with("drawn", "");
    for _ in 0..2 {
        assert_eq!(desk.run("render HUM SOUND.INI -o heard --timeline drawn --to 1s").status, 0);
    }
}

#[test]
fn a_closed_pipe_does_not_hide_a_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let desk = desk().with("bad.scene", "0 paly HUM\n");
    let status = desk.command().args(["why", "bad.scene", "SOUND.INI"]).stderr(writer).status().unwrap();
    assert_eq!(status.code(), Some(2));
}

#[test]
fn a_folder_with_no_command_is_checked() {
    let desk = desk().with("SOUND.INI", "[SoundList]\n0=HUM\n[HUM]\nContorl=LOOP\n");
    let dropped = cli_support::Run::of(desk.command().arg(desk.path("")).stdin(Stdio::null()));
    assert_eq!(dropped.says("did you mean `Control`?").status, 1);
    assert_eq!(dropped.err.contains("Press Enter"), cfg!(windows));
    desk.run("chek SOUND.INI").fails("unrecognized subcommand");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Child, Command};
    use std::time::Duration;

    use super::cli_support::Run;
    use super::*;

    /// Starts a long render through `launcher`, and waits until its draft is there.
    fn rendering(desk: &Desk, launcher: &str) -> Child {
        let mut command = Command::new(launcher);
        command.arg(desk.command().get_program()).args(["render", "long.scene", "SOUND.INI", "-o", "out/old.wav"]);
        let mut child = command.current_dir(desk.path("")).stdout(Stdio::null()).spawn().unwrap();
        while names_in_out(desk).len() == 1 && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
        child
    }

    fn send(signal: i32, child: &Child) {
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
    }

    #[test]
    fn a_signal_leaves_the_file_that_was_there_and_no_other() {
        let desk = desk();
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            if signal == libc::SIGHUP && hangups_are_ignored() {
                continue;
            }
            let mut child = rendering(&desk, "env");
            send(signal, &child);
            assert_eq!(child.wait().unwrap().signal(), Some(signal));
            assert_untouched(&desk);
        }
    }

    /// Whether the tests themselves run under `nohup`, which their children inherit.
    fn hangups_are_ignored() -> bool {
        Command::new("sh").args(["-c", "kill -HUP $$"]).status().unwrap().success()
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn nohup_still_protects_from_a_hangup() {
        let desk = desk();
        let mut child = rendering(&desk, "nohup");
        send(libc::SIGHUP, &child);
        std::thread::sleep(Duration::from_millis(200));
        send(libc::SIGTERM, &child);
        assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGTERM));
        assert_untouched(&desk);
    }

    #[test]
    fn a_full_disk_leaves_the_file_that_was_there_and_no_other() {
        let desk = desk();
        for (option, file) in [("-o", "out/old.wav"), ("--timeline", "out/new.svg")] {
            // A limit on the size of files fails a write as a full disk does.
            let script = format!(r#"trap "" XFSZ; ulimit -f 1; exec "$0" render HUM SOUND.INI {option} {file}"#);
            let mut shell = Command::new("sh");
            shell.args(["-c", &script]).arg(desk.command().get_program()).current_dir(desk.path(""));
            Run::of(&mut shell).fails(&format!("{file}: File too large"));
            assert_untouched(&desk);
        }
    }

    #[test]
    fn a_scene_of_too_many_repeats_is_refused_in_little_memory() {
        let desk = desk().with("a.scene", "0 play HUM times=10000\n".repeat(1001));
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"ulimit -d 100000; exec "$0" render a.scene SOUND.INI -o out/old.wav"#]);
        Run::of(shell.arg(desk.command().get_program()).current_dir(desk.path("")))
            .fails("the limit of 10000000 lines");
    }

    #[test]
    fn a_pipe_gets_the_file_and_nothing_else() {
        let desk = desk();
        for (option, pipe) in [("-o", "/dev/stdout"), ("-o", "-"), ("--timeline", "/dev/stdout")] {
            _ = fs::remove_file(desk.path("file"));
            assert_eq!(desk.run(&format!("render HUM SOUND.INI {option} file")).status, 0);
            let piped = desk.command().args(["render", "HUM", "SOUND.INI", option, pipe]).output().unwrap();
            assert!(piped.status.success() && piped.stdout == fs::read(desk.path("file")).unwrap(), "{option}");
        }
    }

    #[test]
    fn a_file_that_is_replaced_keeps_its_links_and_permissions() {
        let desk = desk();
        let mode = |name| fs::metadata(desk.path(name)).unwrap().permissions().mode() & 0o777;
        fs::set_permissions(desk.path("out/old.wav"), fs::Permissions::from_mode(0o640)).unwrap();
        symlink("out/old.wav", desk.path("link.wav")).unwrap();
        desk.run("render HUM SOUND.INI -o link.wav --timeline new.svg").says("to link.wav");
        assert!(desk.path("link.wav").is_symlink() && fs::read(desk.path("out/old.wav")).unwrap().starts_with(b"RIFF"));
        assert_eq!((mode("out/old.wav"), mode("new.svg")), (0o640, mode("SOUND.INI")));
    }
}
