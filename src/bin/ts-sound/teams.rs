//! `ts-sound teams`: which teams can recruit members from which others.

use std::cmp::Reverse;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use ts_sound::{IniFile, Severity};
use ts_sound_formats::ini::{Document, Report};

use super::inputs::Mod;
use super::terminal::{BOLD, complain, counted, table};
use super::{Outcome, diagnostics};

/// List team types by priority: who takes members from whom, and who is emptied when a base is attacked
#[derive(clap::Args)]
#[command(after_help = "\
A game folder stands for its rules and AI files, such as RULES.INI, FIRESTRM.INI, AI.INI and AIFS.INI.

Examples:
  ts-sound teams TiberianSun my.map
  ts-sound teams RULES.INI AI.INI")]
pub struct Teams {
    /// A game folder, or rules, AI and map files, or both; each is merged over those before it
    #[arg(required = true, value_name = "GAME_DIR|INI")]
    paths: Vec<PathBuf>,
}

impl Teams {
    pub fn run(&self, out: &mut dyn Write) -> Outcome {
        let opened = Mod(ts_sound_lint::Mod::open_teams(&self.paths)?).warned();
        let files = opened.ini_files();
        let teams = ts_sound::Teams::load(&files)?;
        let found: Vec<_> = teams.diagnostics().iter().map(|found| opened.list().relocate(found.clone())).collect();
        diagnostics::write_each(out, &found, &opened.list().written_files())?;
        if teams.types().is_empty() {
            return Err("none of these files lists a team under [TeamTypes]; add AI.INI or a map".into());
        }
        if !sets_suspend_priority(&files)? {
            let assumed = teams.suspend_priority();
            let cause = "found no rules that set SuspendPriority, so `Base attacked` may be wrong";
            let fix = "give the game's folder or its RULES.INI as well";
            complain(
                Severity::Warning,
                format_args!("{cause}: it is taken as {assumed}, and the stock rules set 1; {fix}"),
            );
        }

        let mut types: Vec<_> = teams.types().iter().collect();
        types.sort_by_key(|team| Reverse(team.priority));
        let suspend_priority = teams.suspend_priority();
        let is_emptied = |priority| ts_sound::Teams::is_emptied(priority, suspend_priority);
        let row = |team: &&ts_sound::TeamType| {
            let prey = types.partition_point(|holder| !ts_sound::Teams::can_recruit(team.priority, holder.priority));
            [
                team.priority.to_string(),
                team.id.clone(),
                types.get(prey).map_or("no team".into(), |holder| format!("priority {} and below", holder.priority)),
                if is_emptied(team.priority) { "emptied" } else { "kept" }.into(),
                team.name.clone().unwrap_or_default(),
            ]
        };
        let rows: Vec<_> = types.iter().map(row).collect();
        table(out, ["Priority", "Team type", "Takes members from", "Base attacked", "Name"], &rows)?;

        let emptied = types.iter().filter(|team| is_emptied(team.priority)).count();
        let types = counted(types.len(), "team type");
        writeln!(out, "\n{BOLD}{types}: {emptied} below SuspendPriority={suspend_priority}{BOLD:#}")?;
        Ok(ExitCode::SUCCESS)
    }
}

fn sets_suspend_priority(files: &[IniFile]) -> Outcome<bool> {
    let is_general = |name: &str| name.eq_ignore_ascii_case("General");
    let document = Document::read_sections(files, is_general, &mut Report::with_room(0))?;
    Ok(document.sections().any(|section| section.get("SuspendPriority").is_some()))
}
