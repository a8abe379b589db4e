//! Team priority
//!
//! Priority= has a second meaning in AI.INI and in maps, which has nothing to do with sound: it decides which AI team
//! may take units from another. These functions need no manager.

use libc::{c_char, size_t};
use ts_sound_bank::teams::Teams;

use super::arguments::{Handle, In, Opaque, Out};
use super::boundary::{self, Failure};
use super::result::TsResult;
use super::sounds::{TsIniFile, with_ini_files};
use super::text::print_to_host;

/// The team types of a game. It does not change after loading, so threads can share it.
pub struct TsTeams(Teams);

impl Opaque for TsTeams {}

/// Loads the team types.
///
///   files, count  an array of pointers to the rules, AI and map files, in the order in which the game reads them
///   out           receives the team types, or NULL on failure
///
/// Returns TS_OK, or TS_ERR_TOO_LARGE if a file exceeds 16 MiB.
#[unsafe(no_mangle)]
pub extern "C" fn ts_teams_load(files: In<In<TsIniFile>>, count: size_t, out: Out<Handle<TsTeams>>) -> TsResult {
    // SAFETY: the host gave the two together.
    let load = || Ok(Handle::new(TsTeams(unsafe { with_ini_files(&files, count, Teams::load) }?)));
    boundary::result(|| out.fill("out", Handle::NULL, load))
}

/// Frees the team types. Passing NULL does nothing.
///
/// Threads: no other thread may be using them.
#[unsafe(no_mangle)]
pub extern "C" fn ts_teams_destroy(teams: Handle<TsTeams>) {
    drop(teams.into_box());
}

/// Returns the number of team types.
#[unsafe(no_mangle)]
pub extern "C" fn ts_teams_count(teams: In<TsTeams>) -> i32 {
    boundary::value(0, || Ok(teams.get("teams")?.0.types().len() as i32))
}

/// Copies the name of the team type at `index`, counted from 0, into `buffer`, and returns its length. See "Strings" at
/// the top.
#[unsafe(no_mangle)]
pub extern "C" fn ts_teams_type(teams: In<TsTeams>, index: i32, buffer: Out<c_char>, capacity: size_t) -> size_t {
    let text = || {
        let types = teams.get("teams")?.0.types();
        let team = usize::try_from(index).ok().and_then(|index| types.get(index));
        team.map(|team| &team.id).ok_or_else(|| Failure::argument(format_args!("there is no team type {index}")))
    };
    // SAFETY: the host gave the two together.
    unsafe { print_to_host(buffer, capacity, text) }
}

/// Stores the Priority= of the team type with this name in `out`. A type that sets none has priority 7.
///
/// Returns TS_OK, or TS_ERR_ARGUMENT if no [TeamTypes] section lists the name.
#[unsafe(no_mangle)]
pub extern "C" fn ts_teams_priority(teams: In<TsTeams>, team_type: In<c_char>, out: Out<i32>) -> TsResult {
    boundary::result(|| {
        let name = team_type.text("team_type")?;
        let priority = teams.get("teams")?.0.priority(&name);
        out.set("out", priority.ok_or_else(|| Failure::argument(format_args!("no [TeamTypes] lists {name}")))?)
    })
}

/// Returns SuspendPriority= from [General], which is 20 if no file sets it.
#[unsafe(no_mangle)]
pub extern "C" fn ts_teams_suspend_priority(teams: In<TsTeams>) -> i32 {
    boundary::value(0, || Ok(teams.get("teams")?.0.suspend_priority()))
}

/// Returns 1 if a team with `priority` may take a unit from a team with `holder_priority`, and 0 otherwise.
#[unsafe(no_mangle)]
pub extern "C" fn ts_team_can_recruit(priority: i32, holder_priority: i32) -> i32 {
    Teams::can_recruit(priority, holder_priority).into()
}

/// Returns 1 if a team with `priority` loses its units when its base is attacked, and 0 otherwise. `suspend_priority`
/// comes from ts_teams_suspend_priority.
#[unsafe(no_mangle)]
pub extern "C" fn ts_team_is_emptied(priority: i32, suspend_priority: i32) -> i32 {
    Teams::is_emptied(priority, suspend_priority).into()
}
