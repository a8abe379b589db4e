//! The `ts-sound` command, which checks, plays and explains a mod's sounds.

mod check;
mod device;
mod diagnostics;
mod inputs;
mod play;
mod render;
mod scene;
mod settings;
mod show;
mod teams;
mod terminal;
mod why;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anstream::AutoStream;
use clap::{Parser, Subcommand};

/// The exit status when the command could not do its work, as for a mistake on the command line.
const TROUBLE: u8 = 2;

/// What a step gives, or why the command cannot go on.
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
  ts-sound teams TiberianSun my.map              list a map's teams by priority"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let mut out = BufWriter::new(AutoStream::auto(io::stdout()));
    let outcome = command.run(&mut out);
    let flushed = out.flush();
    outcome.and_then(|status| Ok(flushed.map(|()| status)?)).unwrap_or_else(|error| {
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        terminal::complain(ts_sound::Severity::Error, error);
        ExitCode::from(TROUBLE)
    })
}
