//! Team recruitment priority: the other meaning of `Priority=`, in the AI and map files.

use std::collections::{BTreeMap, HashMap};

use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::ini::{Diagnostic, Document, IniFile, Report, Section, Value, fold};

const MAX_TYPES: usize = 65_535;
const DEFAULT_PRIORITY: i32 = 7;
const DEFAULT_SUSPEND_PRIORITY: i32 = 20;

/// A kind of team that the computer builds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TeamType {
    /// The id, as `[TeamTypes]` lists it.
    pub id: String,
    /// Its `Name=`, which is only for display.
    pub name: Option<String>,
    /// Its `Priority=`.
    pub priority: i32,
}

/// The team types of a game, and the priorities that decide who gets which units.
///
/// ```
/// use ts_sound_bank::teams::Teams;
/// use ts_sound_formats::ini::IniFile;
///
/// let ai = b"[TeamTypes]\n0=Raid\n1=Guard\n[Raid]\nPriority=12";
/// let teams = Teams::load(&[IniFile::new("AI.INI", ai)])?;
/// assert_eq!((teams.priority("Raid"), teams.priority("Guard")), (Some(12), Some(7)));
/// assert!(Teams::can_recruit(12, 7));
/// # Ok::<(), ts_sound_formats::error::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Teams {
    types: Vec<TeamType>,
    positions: HashMap<Box<str>, usize>,
    suspend_priority: i32,
    diagnostics: Vec<Diagnostic>,
}

impl Teams {
    /// Reads the rules, AI and map files, in the order that the game does. Fails only if a limit is exceeded: 16 MiB
    /// per file, or 65,535 team types.
    pub fn load(files: &[IniFile]) -> Result<Self> {
        // Syntax errors are not reported, because most of these files' content is unrelated to teams.
        let document = Document::read(files, &mut Report::with_room(0))?;
        let mut report = Report::default();
        let (mut types, mut positions) = (Vec::new(), HashMap::new());
        for entry in document.section("TeamTypes").into_iter().flat_map(Section::merged_within_files) {
            positions.entry(fold(entry.value)).or_insert_with(|| {
                let section = document.section(entry.value);
                types.push(TeamType {
                    id: entry.value.to_string(),
                    name: section.and_then(|section| section.get("Name")).map(|name| name.value.to_string()),
                    priority: last_number(section, "Priority", &mut report).unwrap_or(DEFAULT_PRIORITY),
                });
                types.len() - 1
            });
            if types.len() > MAX_TYPES {
                return Err(ErrorKind::TooLarge.because("[TeamTypes] may list 65,535 team types at most"));
            }
        }
        let suspend_priority = last_number(document.section("General"), "SuspendPriority", &mut report)
            .unwrap_or(DEFAULT_SUSPEND_PRIORITY);
        Ok(Self { types, positions, suspend_priority, diagnostics: report.finish(files) })
    }

    /// The priority of the team type that `[TeamTypes]` lists as `id`, in any letter case.
    pub fn priority(&self, id: &str) -> Option<i32> {
        self.positions.get(&fold(id)).map(|&position| self.types[position].priority)
    }

    /// `[General] SuspendPriority`, for [`Teams::is_emptied`].
    pub fn suspend_priority(&self) -> i32 {
        self.suspend_priority
    }

    /// Every team type, in the order in which the files list them.
    pub fn types(&self) -> &[TeamType] {
        &self.types
    }

    /// What was wrong with the priorities that the files give.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Whether a team of `priority` may take a member from one of `holder_priority`.
    pub fn can_recruit(priority: i32, holder_priority: i32) -> bool {
        priority > holder_priority
    }

    /// Whether a team of `priority` loses its members when its base is attacked.
    pub fn is_emptied(priority: i32, suspend_priority: i32) -> bool {
        priority < suspend_priority
    }
}

/// Returns the number from the last file that has one. A value without digits does not override an earlier file.
fn last_number(section: Option<Section>, key: &str, report: &mut Report) -> Option<i32> {
    let mut last_of_files = BTreeMap::new();
    for entry in section?.entries().filter(|entry| entry.has_key(key)) {
        last_of_files.insert(entry.origin.file, entry);
    }
    last_of_files.into_values().rev().find_map(|entry| Value::new(entry, report).whole())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(texts: &[&str]) -> Teams {
        Teams::load(&texts.iter().map(|text| IniFile::new("a.ini", text.as_bytes())).collect::<Vec<_>>()).unwrap()
    }

    fn ids(teams: &Teams) -> Vec<&str> {
        teams.types().iter().map(|team| &*team.id).collect()
    }

    #[test]
    fn a_later_file_adds_types_even_under_the_same_keys() {
        assert_eq!(ids(&load(&["[TeamTypes]\n0=A\n1=B", "[TeamTypes]\n0=C\n1=a"])), ["A", "B", "C"]);
    }

    #[test]
    fn within_one_file_a_key_seen_again_replaces_its_type() {
        assert_eq!(ids(&load(&["[TeamTypes]\n0=A\n1=B\n0=C"])), ["B", "C"]);
    }

    #[test]
    fn a_priority_is_not_clamped_and_defaults_to_7() {
        let teams = load(&["[TeamTypes]\n0=A\n1=B\n2=C\n[A]\nPriority=1000\n[B]\nPriority=-3\n[D]\nPriority=1"]);
        assert_eq!(["a", "B", "C", "D"].map(|id| teams.priority(id)), [Some(1000), Some(-3), Some(7), None]);
    }

    #[test]
    fn the_last_file_that_gives_a_priority_wins() {
        let ai = "[TeamTypes]\n0=A\n1=B\n2=C\n[A]\nPriority=1\nName=Raid\n[B]\nPriority=2\n[C]\nPriority=3";
        let teams = load(&[ai, "[A]\nPriority=4\n[B]\nName=Guard\n[C]\nPriority=5\nPriority=HIGH"]);
        let found: Vec<_> = teams.types().iter().map(|team| (team.name.as_deref(), team.priority)).collect();
        assert_eq!(found, [(Some("Raid"), 4), (Some("Guard"), 2), (None, 3)]);
    }

    #[test]
    fn diagnostics_are_only_about_priorities() {
        let teams = load(&["[TeamTypes]\n0=A\n[A]\nPriority=HIGH\nMax=x\nnonsense\n[Tank]\nPriority=x"]);
        let found: Vec<_> = teams.diagnostics().iter().map(Diagnostic::to_string).collect();
        assert_eq!(found, ["a.ini:4: `Priority=HIGH` has no number and is ignored; write a whole number"]);
    }

    #[test]
    fn only_a_strictly_greater_priority_recruits() {
        assert_eq!([6, 7, 8].map(|priority| Teams::can_recruit(priority, 7)), [false, false, true]);
    }

    #[test]
    fn only_teams_strictly_below_the_suspend_priority_are_emptied() {
        assert_eq!([19, 20, 21].map(|priority| Teams::is_emptied(priority, 20)), [true, false, false]);
    }

    #[test]
    fn the_suspend_priority_is_20_unless_the_rules_or_the_map_give_one() {
        let (rules, map) = ("[General]\nSuspendPriority=1", "[General]\nSuspendPriority=9");
        assert_eq!([&[][..], &[rules], &[rules, map]].map(|files| load(files).suspend_priority()), [20, 1, 9]);
    }

    #[test_support::needs(game_data)]
    #[test]
    fn a_map_is_laid_over_the_stock_teams() {
        let folder = crate::game_data();
        let [rules, ai, firestorm] = ["RULES.INI", "AI.INI", "AIFS.INI"]
            .map(|name| std::fs::read_to_string(folder.join("ts").join(name)).unwrap());
        let stock = load(&[&rules, &ai, &firestorm]);
        let with = |priority| stock.types().iter().filter(|team| team.priority == priority).count();
        assert_eq!((stock.types().len(), [4, 8, 12].map(with)), (420, [59, 199, 162]));
        assert_eq!((stock.suspend_priority(), stock.diagnostics()), (1, &[][..]));
        assert_eq!((stock.priority("0832C790-G"), stock.priority("08820200-G")), (Some(8), Some(8)));

        let map = "[General]\nSuspendPriority=5\n[TeamTypes]\n0=Convoy\n[Convoy]\nMax=1\n[0832C790-G]\nPriority=30";
        let played = load(&[&rules, &ai, &firestorm, map]);
        assert_eq!((played.types().len(), played.suspend_priority()), (421, 5));
        assert_eq!(["0832C790-G", "08820200-G", "Convoy"].map(|id| played.priority(id)), [Some(30), Some(8), Some(7)]);
    }
}
