//! File names, which are case-insensitive in the game.

/// The form in which names that differ only in letter case are equal.
pub(super) fn folded(name: &str) -> String {
    name.to_uppercase()
}

/// Whether `name` can only mean a file directly inside a folder, on every system.
pub(super) fn is_plain(name: &str) -> bool {
    let leads_elsewhere = name.contains(|c: char| matches!(c, '/' | '\\' | ':') || c.is_control());
    let is_only_dots = name.trim_matches(['.', ' ']).is_empty();
    !(leads_elsewhere || is_only_dots || is_device(name))
}

/// Windows opens a device for these names in any folder, and with any extension.
fn is_device(name: &str) -> bool {
    let stem = folded(name.split_once('.').map_or(name, |(stem, _)| stem).trim_end());
    match stem.strip_prefix("COM").or_else(|| stem.strip_prefix("LPT")) {
        Some(port) => matches!(port.parse(), Ok('0'..='9' | '¹' | '²' | '³')),
        None => matches!(stem.as_str(), "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$"),
    }
}
