//! Copies inherited keys from parent sections.

use super::join::Joiner;
use super::{Entry, Feature, Ini};
use crate::error::Result;
use crate::ini::{Diagnostic, Place, Quoted};
use crate::kinds;

/// The lists whose names do not end in `Types`.
const LISTS: [&str; 11] = [
    "SoundList",
    "Themes",
    "DialogList",
    "Sides",
    "Houses",
    "Animations",
    "VoxelAnims",
    "Weapons",
    "Warheads",
    "Particles",
    "ParticleSystems",
];

/// The sections that one section inherits from, and the line that says so.
struct Parents {
    positions: Vec<usize>,
    place: Place,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    NotStarted,
    WaitsForParents,
    Done,
}

impl Joiner<'_> {
    /// Ares's `[Child]:[Parent]` copies what the parent holds at that point of the file.
    pub(super) fn copy_parent(&mut self, ini: &mut Ini, child: usize, parent: &str, place: &Place) -> Result<()> {
        if let Some(parent) = self.find_parent(ini, parent, place) {
            self.inherited.spend(ini.sections[parent].entries.len(), place)?;
            let copies: Vec<_> = ini.sections[parent].in_force().into_iter().cloned().collect();
            ini.sections[child].entries.extend(copies);
        }
        Ok(())
    }

    /// Follows `BaseSection=` or `$Inherits=`. A section gets the keys that it lacks from its first parent, then from
    /// that parent's own parents, and then from its next parent.
    pub(super) fn inherit(&mut self, ini: &mut Ini, feature: Feature) -> Result<()> {
        let parents: Vec<_> = (0..ini.sections.len()).map(|child| self.take_parents(ini, child, feature)).collect();
        let mut progress = vec![Progress::NotStarted; parents.len()];
        // Parents are completed before their children, so each section is visited once. A chain may be too long to recurse.
        let mut stack: Vec<_> = (0..parents.len()).rev().collect();
        while let Some(child) = stack.pop() {
            let Some(Parents { positions, place }) = &parents[child] else { continue };
            match progress[child] {
                Progress::NotStarted => {
                    progress[child] = Progress::WaitsForParents;
                    if positions.iter().any(|&parent| progress[parent] == Progress::WaitsForParents) {
                        self.report_circle(&ini.sections[child].name, place);
                    }
                    stack.push(child);
                    stack.extend(positions.iter().filter(|&&parent| progress[parent] == Progress::NotStarted));
                }
                Progress::WaitsForParents => {
                    progress[child] = Progress::Done;
                    self.fill(ini, child, positions, place)?;
                }
                Progress::Done => {}
            }
        }
        Ok(())
    }

    /// Removes the line that names the parents of `child`, if it has one that takes effect.
    fn take_parents(&mut self, ini: &mut Ini, child: usize, feature: Feature) -> Option<Parents> {
        let (section, key) = (&ini.sections[child], feature.spelling().trim_end_matches('='));
        let entry = section.get(key)?.clone();
        let is_list = section.name.ends_with("Types") || LISTS.contains(&&*section.name);
        if feature == Feature::Inherits && is_list && self.is_vinifera() {
            self.report_inactive(feature, &entry.place, "in a list, Vinifera reads it as one more entry");
            return None;
        }
        if !self.is_active(feature, &entry.place) {
            return None;
        }
        ini.sections[child].entries.retain(|entry| &*entry.key != key);
        let names = entry.value.split(',').map(str::trim).filter(|name| !name.is_empty());
        let positions = names.filter_map(|name| self.find_parent(ini, name, &entry.place)).collect();
        Some(Parents { positions, place: entry.place })
    }

    fn fill(&mut self, ini: &mut Ini, child: usize, parents: &[usize], place: &Place) -> Result<()> {
        let mut keys = ini.sections[child].keys();
        for &parent in parents {
            let parent = &ini.sections[parent];
            self.inherited.spend(parent.entries.len(), place)?;
            let lacking = parent.in_force().into_iter().filter(|entry| keys.insert(entry.key.clone()));
            let lacking: Vec<Entry> = lacking.cloned().collect();
            ini.sections[child].entries.extend(lacking);
        }
        Ok(())
    }

    fn find_parent(&mut self, ini: &Ini, name: &str, place: &Place) -> Option<usize> {
        let Some(position) = ini.position(name) else {
            let message = format!("there is no section {} to inherit from", Quoted(format_args!("[{name}]")));
            self.report(Diagnostic::warning(kinds::MISSING_PARENT, message).at(place).about(name));
            return None;
        };
        self.joined.parents.insert(ini.sections[position].name.clone());
        Some(position)
    }

    fn report_circle(&mut self, section: &str, place: &Place) {
        let message = format!("the inheritance of {} is circular", Quoted(format_args!("[{section}]")));
        let warning = Diagnostic::warning(kinds::CIRCULAR_INHERITANCE, message).at(place).about(section);
        self.report(warning.with_fix("remove one of the lines that lead back to it"));
    }
}
