//! Samples that ts-sound plays, and another engine cannot find or play.

use std::io::Read;
use std::path::Path;

use ts_sound_formats::files::{Opened, SourceKind, Sources};
use ts_sound_formats::ini::Severity;

use crate::target::Target;

/// The archives that the original game keeps in memory, in addition to `ECACHE00` to `ECACHE99`.
const CACHED: [&str; 5] = ["PCACHE", "CACHE", "CONQUER", "SOUNDS", "SOUNDS01"];
/// The original game refills a voice with this many bytes, unless the whole sample is under three refills.
const REFILL: u32 = 8192;

pub const PACK_IT: &str =
    "put it as an AUD in one of ECACHE00.MIX to ECACHE99.MIX: `ts-sound pack FOLDER -o ECACHE01.MIX`";

/// The kinds of file that `engine` plays, to follow "add it as".
pub fn formats(engine: Option<Target>) -> &'static str {
    match engine {
        Some(Target::Original) => "an AUD file",
        Some(Target::YurisRevenge | Target::Ares) => "a WAV file",
        _ => "a WAV, OGG, FLAC, MP3 or AUD file",
    }
}

/// The first AUD for the sample `name` that is in an archive, with that archive's name.
pub fn archived_aud<'s>(name: &str, sources: &'s Sources) -> Option<(&'s str, Opened)> {
    sources.copies(&format!("{name}.AUD")).flatten().find_map(|copy| {
        let archive = sources.iter().find(|source| source.id == copy.source && source.kind == SourceKind::Mix)?;
        Some((archive.name, copy))
    })
}

/// The severity, the message text that follows "the sample `X`", and the fix.
pub type Fault = (Severity, String, &'static str);

/// Returns why `target` cannot play the sample `name`, which ts-sound finds as `file`.
pub fn fault(target: Target, name: &str, file: &str, sources: &Sources) -> Option<Fault> {
    let source = |copy: &Opened| sources.iter().find(|source| source.id == copy.source);
    let is_in = |copy: &Opened, kind| source(copy).is_some_and(|source| source.kind == kind);
    let not_found = |why: &str, fix| Some((Severity::Warning, format!("is not found by {target}, {why}"), fix));
    match target {
        Target::Original => match archived_aud(name, sources) {
            Some((archive, copy)) if is_cached(archive) => aud_fault(copy),
            Some((archive, _)) => not_found(&format!("which does not hold `{archive}` in memory"), PACK_IT),
            None if sources.copies(&format!("{name}.AUD")).next().is_some() => {
                not_found("which plays no loose effect", PACK_IT)
            }
            None => not_found(&format!("which plays only AUD files, and not `{file}`"), PACK_IT),
        },
        Target::YurisRevenge | Target::Ares => {
            let copies: Vec<_> = sources.copies(&format!("{name}.WAV")).flatten().collect();
            match target {
                _ if copies.iter().any(|copy| is_in(copy, SourceKind::Bag)) => None,
                Target::Ares if !copies.is_empty() => None,
                Target::Ares => {
                    not_found(&format!("which plays only WAV files, and not `{file}`"), "convert it to WAV")
                }
                _ => not_found(
                    "which looks only in audio.bag, and so the whole sound is silent",
                    "add it to the bag with `ts-sound pack`, or use Ares (--target ares)",
                ),
            }
        }
        Target::Plugin | Target::OpenTs | Target::Vinifera => None,
    }
}

fn is_cached(archive: &str) -> bool {
    let name = Path::new(archive).file_stem().unwrap_or_default().to_string_lossy().to_ascii_uppercase();
    CACHED.contains(&&*name) || name.strip_prefix("ECACHE").is_some_and(|number| number.len() == 2)
}

fn aud_fault(mut copy: Opened) -> Option<Fault> {
    const CHUNK_MARK: u32 = 0xDEAF;
    let mut head = [0; 20];
    copy.reader.read_exact(&mut head).ok()?;
    let field =
        |at: usize, len: usize| head[at..at + len].iter().rev().fold(0, |sum, &byte| sum << 8 | u32::from(byte));
    let (rate, decoded_len, codec, chunk_len) = (field(0, 2), field(6, 4), head[11], field(14, 2));
    let is_chunked = field(16, 4) == CHUNK_MARK;
    let again = "convert it to IMA ADPCM (codec 99), as `ts-sound pack` does";
    let fault = |severity, problem: &str, fix| Some((severity, format!("{problem} in the original game"), fix));
    if [&b"RIFF"[..], b"OggS", b"fLaC", b"ID3"].iter().any(|mark| head.starts_with(mark)) {
        fault(Severity::Warning, "is no AUD, whatever its name, and is noise", again)
    } else if is_chunked && codec == 1 {
        fault(Severity::Warning, "has codec 1, which is noise", again)
    } else if is_chunked && codec == 99 && decoded_len >= 3 * REFILL && !REFILL.is_multiple_of(chunk_len) {
        let problem = format!("has chunks of {chunk_len} bytes, which do not divide {REFILL}, so it ends early");
        fault(Severity::Warning, &problem, "convert it again with `ts-sound pack`")
    } else if (20_001..24_000).contains(&rate) && rate != 22_050 {
        fault(Severity::Note, &format!("has a rate of {rate} Hz, but plays at 22050"), "resample it to 22050 Hz")
    } else {
        None
    }
}
