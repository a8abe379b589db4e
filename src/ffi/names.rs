//! Looking up names. C gets the same id for a misspelt name as for "none", so the log has to name the mistake.

use std::collections::BTreeSet;

use libc::c_char;
use parking_lot::Mutex;

use super::arguments::{Handle, In};
use super::boundary::{self, Failure};
use super::shared::TsSound;
use crate::manager::Manager;

/// Bounds the memory and the log of a host that makes names up.
const MAX_LOGGED: usize = 1024;

/// The messages that have been logged, so that a lookup in every frame logs only once.
#[derive(Default)]
pub(super) struct UnknownNames(Mutex<BTreeSet<String>>);

impl UnknownNames {
    fn is_new(&self, message: &str) -> bool {
        let mut logged = self.0.lock();
        logged.len() < MAX_LOGGED && logged.insert(message.to_ascii_uppercase())
    }
}

/// The body of a function that looks for `name` in the INI section `list`.
pub(super) fn find_name<T>(
    manager: Handle<TsSound>,
    name: In<c_char>,
    list: &str,
    find: impl FnOnce(&Manager, &str) -> Option<T>,
) -> Option<T> {
    let find_or_log = |sound: &TsSound| {
        sound.enter(|manager| {
            let name = name.ini_name(manager, "name")?;
            let found = find(manager, &name);
            if found.is_none() && !name.is_empty() && !name.eq_ignore_ascii_case("<none>") {
                let message = format!("the game asked for {name}, which is not in {list}");
                if sound.unknown_names.is_new(&message) {
                    manager.warn(&message);
                }
                return Err(Failure::argument(message));
            }
            Ok(found)
        })
    };
    boundary::value(None, || manager.with(find_or_log))
}
