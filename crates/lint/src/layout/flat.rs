//! Joined files as plain text, for the library's own readers.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;

use ts_sound_formats::ini::{Diagnostic, IniFile, Origin, fold};

use super::{Feature, Joined};
use crate::finding::{Finding, Place};
use crate::text::Text;

/// The sections that only say how files are joined.
pub const DIRECTIVES: [&str; 3] = ["INISystem", "#include", "$Include"];

/// INI files that are laid over each other to give one table.
#[derive(Clone, Default)]
pub struct List {
    pub(crate) parts: Vec<Part>,
}

/// One of them.
#[derive(Clone)]
pub struct Part {
    /// What a reader is given.
    pub text: Text,
    /// The files as their authors wrote them.
    pub written: Vec<Text>,
    /// Where each line of `text` was written, or `None` if `text` is as it was written.
    places: Option<Vec<Place>>,
    /// The folded names of the sections that others inherit from.
    pub parents: HashSet<Box<str>>,
    pub features: BTreeSet<Feature>,
    pub findings: Vec<Finding>,
}

impl Part {
    pub fn plain(text: Text) -> Self {
        let (parents, features) = Default::default();
        Self { written: vec![text.clone()], text, places: None, parents, features, findings: Vec::new() }
    }

    /// Where a line of [`Self::text`] was written.
    pub fn place(&self, line: u32) -> Place {
        let written = self.places.as_ref().and_then(|places| places.get((line as usize).checked_sub(1)?));
        written.cloned().unwrap_or_else(|| self.text.place(line))
    }

    pub fn is_plain(&self) -> bool {
        self.places.is_none()
    }
}

impl From<Joined> for Part {
    fn from(Joined { ini, texts, features, parents, findings }: Joined) -> Self {
        if features.is_empty() {
            return Self { findings, ..Self::plain(texts[0].clone()) };
        }
        let (mut flat, mut places) = (String::new(), Vec::new());
        for section in ini.sections.iter().filter(|section| !DIRECTIVES.contains(&&*section.name)) {
            let _ = writeln!(flat, "[{}]", section.name);
            places.push(section.place.clone());
            for entry in &section.entries {
                let _ = writeln!(flat, "{}={}", entry.key, entry.value);
                places.push(entry.place.clone());
            }
        }
        let text = texts[0].with_data(flat.into_bytes());
        let parents = parents.iter().map(|name| fold(name)).collect();
        Self { text, written: texts, places: Some(places), parents, features, findings }
    }
}

impl List {
    /// As a loader takes them: with includes and inheritance worked in.
    pub fn files(&self) -> Vec<IniFile<'_>> {
        self.parts.iter().map(|part| part.text.as_ini()).collect()
    }

    /// As their authors wrote them.
    pub fn written_files(&self) -> Vec<IniFile<'_>> {
        self.written().map(Text::as_ini).collect()
    }

    pub(crate) fn written(&self) -> impl Iterator<Item = &Text> {
        self.parts.iter().flat_map(|part| &part.written)
    }

    /// The file and line at which a line of [`Self::files`] was written.
    pub fn place(&self, origin: Origin) -> (String, u32) {
        let Place { file, line, .. } = self.parts[origin.file as usize].place(origin.line);
        (file.to_string(), line)
    }

    /// The line of [`Self::files`] that `diagnostic` is about.
    pub(crate) fn origin(&self, diagnostic: &Diagnostic) -> Option<Origin> {
        let file = self.parts.iter().position(|part| *part.text.name == diagnostic.file)?;
        Some(Origin { file: file as u32, line: diagnostic.line, column: 1 })
    }

    /// Moves a diagnostic about [`Self::files`] to where its line was written.
    pub fn relocate(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        if let Some(origin) = self.origin(&diagnostic) {
            (diagnostic.file, diagnostic.line) = self.place(origin);
        }
        diagnostic
    }
}
