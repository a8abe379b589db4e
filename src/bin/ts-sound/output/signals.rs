//! Cleaning up when the process is told to end.

/// Calls `clean_up` at Ctrl+C, `kill` or a closed terminal, and then ends the process by that signal.
#[cfg(unix)]
pub fn on_termination(clean_up: fn()) {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let handled =
        [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|&signal| signal != SIGHUP || !is_under_nohup());
    let Ok(mut signals) = signal_hook::iterator::Signals::new(handled) else { return };
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            clean_up();
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

/// Whether SIGHUP is ignored, which installing a handler would undo. Safe code can find this out only on Linux.
#[cfg(unix)]
fn is_under_nohup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.is_some_and(|mask| mask & 1 << (signal_hook::consts::SIGHUP - 1) != 0)
}

/// Calls `clean_up` at Ctrl+C or a closed console, and then ends the process.
#[cfg(not(unix))]
pub fn on_termination(clean_up: fn()) {
    const INTERRUPTED: i32 = 130;
    _ = ctrlc::set_handler(move || {
        clean_up();
        std::process::exit(INTERRUPTED);
    });
}
