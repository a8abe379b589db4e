//! Tests that count or cap memory need a process of their own.

use std::alloc::System;
use std::process::{self, Command};
use std::time::Duration;
use std::{env, thread};

use cap::Cap;

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

const IS_CHILD: &str = "TS_SOUND_TEST_IS_CHILD";

pub fn heap_bytes() -> usize {
    HEAP.allocated()
}

/// Runs the calling test again in a child process, which dies if it takes more than `heap_mib` or `minutes`.
pub fn alone(heap_mib: usize, minutes: u64, test: impl FnOnce()) {
    if env::var_os(IS_CHILD).is_some() {
        HEAP.set_limit(heap_mib << 20).unwrap();
        thread::spawn(move || {
            thread::sleep(Duration::from_secs(60 * minutes));
            eprintln!("The test took more than {minutes} minutes.");
            process::exit(1);
        });
        return test();
    }
    let arguments =
        [thread::current().name().unwrap(), "--exact", "--include-ignored", "--nocapture"].map(String::from);
    // A backtrace would need more than the cap, and running out in the middle of one hangs.
    let settings = [(IS_CHILD, "1"), ("RUST_BACKTRACE", "0")];
    let child = Command::new(env::current_exe().unwrap()).args(arguments).envs(settings).output().unwrap();
    let said = String::from_utf8_lossy(&[child.stdout, child.stderr].concat()).into_owned();
    assert!(child.status.success() && said.contains(" 1 passed"), "{said}");
}
