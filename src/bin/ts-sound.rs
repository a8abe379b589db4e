//! The modder's command. It lives in the library, where it can use the game's own engine.

fn main() -> std::process::ExitCode {
    ts_sound::cli::main(std::env::args_os())
}
