//! Team recruitment priority.

use libc::{c_char, size_t};
use ts_sound_bank::teams::Teams;

use super::arguments::{Handle, In, Opaque, Out};
use super::boundary::{self, Failure};
use super::result::TsResult;
use super::sounds::{TsIniFile, with_ini_files};
use super::text::print_to_host;

/// A game's team types, for the other meaning of Priority=. It never changes, and needs no manager.
pub struct TsTeams(Teams);

impl Opaque for TsTeams {}

/// Reads the rules, AI and map files, in the order that the game does. Returns TS_OK, or TS_ERR_TOO_LARGE and a null
/// `*out`. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_teams_load(files: In<In<TsIniFile>>, count: size_t, out: Out<Handle<TsTeams>>) -> TsResult {
    // SAFETY: the host gave the two together.
    let load = || Ok(Handle::new(TsTeams(unsafe { with_ini_files(&files, count, Teams::load) }?)));
    boundary::result(|| out.fill("out", Handle::NULL, load))
}

/// Frees the team types. Does nothing with null. Any thread, once every other call on them has returned.
#[unsafe(no_mangle)]
pub extern "C" fn ts_teams_destroy(teams: Handle<TsTeams>) {
    drop(teams.into_box());
}

/// Returns the number of team types, or 0 on an error. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_teams_count(teams: In<TsTeams>) -> i32 {
    boundary::value(0, || Ok(teams.get("teams")?.0.types().len() as i32))
}

/// Copies the id of the team type at `index` as snprintf would. Returns its full length, or 0 and an empty string on an
/// error. Any thread.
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

/// Gives a team type's Priority. Returns TS_OK, or TS_ERR_ARGUMENT if no [TeamTypes] lists it. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_teams_priority(teams: In<TsTeams>, team_type: In<c_char>, out: Out<i32>) -> TsResult {
    boundary::result(|| {
        let name = team_type.text("team_type")?;
        let priority = teams.get("teams")?.0.priority(&name);
        out.set("out", priority.ok_or_else(|| Failure::argument(format_args!("no [TeamTypes] lists {name}")))?)
    })
}

/// Returns [General] SuspendPriority, or 0 on an error. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_teams_suspend_priority(teams: In<TsTeams>) -> i32 {
    boundary::value(0, || Ok(teams.get("teams")?.0.suspend_priority()))
}

/// Returns 1 if a team of `priority` may take an object from a team of `holder_priority`, else 0. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_team_can_recruit(priority: i32, holder_priority: i32) -> i32 {
    Teams::can_recruit(priority, holder_priority).into()
}

/// Returns 1 if a team of `priority` is emptied when its base is attacked, else 0. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_team_is_emptied(priority: i32, suspend_priority: i32) -> i32 {
    Teams::is_emptied(priority, suspend_priority).into()
}
