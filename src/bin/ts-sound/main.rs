//! The `ts-sound` command, which checks, plays and explains a mod's sounds.

mod check;
mod contents;
mod diagnostics;
mod extract;
mod inputs;
mod list;
mod output;
mod pack;
mod play;
mod render;
mod report;
mod scene;
mod settings;
mod show;
mod teams;
mod terminal;
mod wav;
mod why;

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;

use anstream::AutoStream;
use clap::error::ErrorKind;
use clap::{Parser, Subcommand};

use output::IgnoreClosedPipe;

/// The exit status when the command cannot do its work. A mistake on the command line gives the same.
const TROUBLE: u8 = 2;

/// A step's result, or the error that ends the command.
type Outcome<T = ExitCode> = Result<T, Box<dyn std::error::Error>>;

/// Declares the commands. Each is its arguments, with `fn run(&self, out: &mut dyn Write) -> Outcome`.
macro_rules! commands {
    ($($module:ident::$command:ident,)*) => {
        #[derive(Subcommand)]
        enum Command {
            $($command($module::$command),)*
        }

        impl Command {
            fn run(&self, out: &mut dyn Write) -> Outcome {
                match self {
                    $(Self::$command(command) => command.run(out),)*
                }
            }
        }
    };
}

commands! {
    check::Check,
    show::Show,
    play::Play,
    render::Render,
    why::Why,
    report::Report,
    list::List,
    extract::Extract,
    pack::Pack,
    teams::Teams,
}

/// Check, hear and explain a Tiberian Sun SOUND.INI without starting the game
#[derive(Parser)]
#[command(
    name = "ts-sound",
    version,
    after_help = "\
Examples:
  ts-sound check TiberianSun                     find the mistakes in a game folder's sounds
  ts-sound show GUN18 SOUND.INI                  explain one sound
  ts-sound play GUN18 TiberianSun --watch        hear it again at each save
  ts-sound render GUN18 TiberianSun -o gun.wav   write it to a file
  ts-sound why battle.trace TiberianSun          learn why sounds were not heard in a game
  ts-sound report TiberianSun -o report          see and hear every sound in a browser
  ts-sound list SOUNDS.MIX                       name what an archive holds
  ts-sound extract TiberianSun -o samples        write the samples as WAV files
  ts-sound pack samples -o ECACHE01.MIX          pack audio files into an archive for the game
  ts-sound teams TiberianSun my.map              list a map's teams by priority"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().collect();
    match Arguments::try_parse_from(&words) {
        Ok(arguments) => run(&arguments.command),
        Err(error) if error.kind() == ErrorKind::InvalidSubcommand && words[1..].iter().all(is_a_path) => {
            check_dropped(&words)
        }
        Err(error) if error.use_stderr() && !terminal::is_printable(&words) => {
            // The error quotes an argument, which may be a file name that a wildcard has matched.
            error
                .render()
                .to_string()
                .lines()
                .for_each(|line| _ = writeln!(io::stderr(), "{}", terminal::printable(line)));
            ExitCode::from(TROUBLE)
        }
        Err(error) => error.exit(),
    }
}

fn is_a_path(word: &OsString) -> bool {
    Path::new(word).exists()
}

/// Runs `check` on paths that are given without a command. Windows passes files that are dropped on the program this
/// way.
fn check_dropped(words: &[OsString]) -> ExitCode {
    let status =
        run(&Arguments::parse_from([&words[..1], &["check".into(), "--".into()], &words[1..]].concat()).command);
    if cfg!(windows) {
        // Wait, because the console window closes when the program exits.
        _ = write!(io::stderr(), "\nPress Enter to close this window.");
        _ = io::stdin().read_line(&mut String::new());
    }
    status
}

fn run(command: &Command) -> ExitCode {
    let mut out = BufWriter::new(IgnoreClosedPipe(AutoStream::auto(io::stdout())));
    let outcome = command.run(&mut out);
    let flushed = out.flush();
    outcome.and_then(|status| Ok(flushed.map(|()| status)?)).unwrap_or_else(|error| {
        terminal::complain(ts_sound::Severity::Error, error);
        ExitCode::from(TROUBLE)
    })
}
