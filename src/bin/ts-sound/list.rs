//! `ts-sound list`: what a folder or an archive holds.

use std::io::{self, Write};
use std::process::ExitCode;

use ts_sound_formats::decode::Channels;

use crate::Outcome;
use crate::contents::{Audio, Container, Item, Places, Role};
use crate::terminal::{BOLD, counted, printable, table};

/// Name what a folder, a MIX archive or a bag holds
#[derive(clap::Args)]
#[command(after_help = "\
For a folder it also lists the audio in each of its archives, in the order of the game's search.

Examples:
  ts-sound list TiberianSun
  ts-sound list SOUNDS.MIX SOUND.INI
  ts-sound list audio.bag")]
pub struct List {
    #[command(flatten)]
    places: Places,
}

impl List {
    pub fn run(&self, out: &mut dyn Write) -> Outcome {
        let containers = self.places.open(&[])?;
        for (at, container) in containers.iter().enumerate() {
            if at > 0 {
                writeln!(out)?;
            }
            write_container(out, container)?;
        }
        let nameless = containers.iter().flat_map(shown).filter(|item| item.member.name.is_none()).count();
        if nameless > 0 {
            let files = counted(nameless, "file");
            writeln!(out, "\nFor {files} only the hash of the name is known. Add an INI file that has the names.")?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// For containers that the user did not name, only audio is shown, since most of their files are art.
fn shown(container: &Container) -> impl Iterator<Item = &Item> {
    container.items.iter().filter(|item| container.role == Role::Named || item.audio.is_some())
}

fn write_container(out: &mut dyn Write, container: &Container) -> io::Result<()> {
    let (name, files) = (printable(&container.name), counted(container.items.len(), "file"));
    let audio = container.items.iter().filter(|item| item.plays()).count();
    let role = if container.role == Role::Unmounted { "; the game does not mount it when it starts" } else { "" };
    writeln!(out, "{BOLD}{name}{BOLD:#}: {files}, {audio} with audio{role}")?;
    let rows: Vec<_> = shown(container).map(row).collect();
    if rows.is_empty() { Ok(()) } else { table(out, ["File", "Bytes", "Length", "Audio"], &rows) }
}

fn row(item: &Item) -> [String; 4] {
    let (length, audio) = match item.audio {
        Some(Ok(Audio { format, frames })) => {
            let length = frames.map(|frames| format!("{:.2} s", frames as f64 / f64::from(format.rate)));
            let channels = if format.channels == Channels::Mono { "mono" } else { "stereo" };
            (length, Some(format!("{} Hz {channels}", format.rate)))
        }
        Some(Err(ref error)) => (None, Some(format!("does not play: {error}"))),
        None => (None, None),
    };
    [item.name(), item.member.size.to_string(), length.unwrap_or_default(), audio.unwrap_or_default()]
}
