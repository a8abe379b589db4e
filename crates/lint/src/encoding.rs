//! INI files that an engine cannot read as they are saved. ts-sound itself reads them all.

use ts_sound_formats::ini::Quoted;
use ts_sound_formats::layout::Text;

use crate::finding::{Finding, Reporting};
use crate::kinds;
use crate::target::Target;

pub fn check(engine: Target, text: &Text) -> Vec<Finding> {
    // The client writes the file that the game reads.
    if text.is_for_client() {
        return Vec::new();
    }
    let mut findings = Vec::new();
    match &*text.data {
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => {
            let message = format_args!("this file is saved as UTF-16, so {engine} finds nothing in it");
            return vec![text.place(1).warn(kinds::FILE_ENCODING, message).fix(SAVE_AGAIN)];
        }
        [0xEF, 0xBB, 0xBF, rest @ ..] if engine.is_retail() => findings.extend(hidden_header(engine, text, rest)),
        _ => {}
    }
    if engine.is_retail() {
        findings.extend(text.unterminated_line().map(Finding::from));
    }
    findings
}

const SAVE_AGAIN: &str = "save it as UTF-8 without a byte order mark (BOM)";

/// The game does not skip a byte order mark, so it misses a header on the first line. `content` follows the mark.
fn hidden_header(engine: Target, text: &Text, content: &[u8]) -> Option<Finding> {
    let first_line = String::from_utf8_lossy(content.split(|byte| b"\r\n".contains(byte)).next()?);
    let (name, _) = first_line.trim_start().strip_prefix('[')?.split_once(']')?;
    let header = Quoted(format_args!("[{name}]"));
    let lost = if name.eq_ignore_ascii_case("SoundList") { "no list" } else { "none of its keys" };
    let message = format_args!("a byte order mark hides {header} from {engine}, so it sees {lost}");
    Some(text.place(1).warn(kinds::FILE_ENCODING, message).fix(SAVE_AGAIN))
}
