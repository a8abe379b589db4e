//! The files of one list, such as SOUND.INI and SOUND01.INI, as plain INI text.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;

use super::join::too_large;
use super::{DIRECTIVES, Feature, Joined, SharedEncoding, Text};
use crate::error::Result;
use crate::files::Sources;
use crate::ini::{self, Diagnostic, IniFile, MAX_INI_BYTES, Origin, Place, fold};

/// The INI files that make up one table. Later files override earlier ones.
#[derive(Clone, Debug, Default)]
pub struct List {
    /// In the order that they are read.
    pub parts: Vec<Part>,
}

/// One file of a [`List`], with its includes and its inheritance worked in.
#[derive(Clone, Debug)]
pub struct Part {
    /// The text that a reader is given.
    pub text: Text,
    /// The files as their authors wrote them.
    pub written: Vec<Text>,
    /// Where each line of `text` was written, or `None` if `text` is the written file.
    places: Option<Vec<Place>>,
    /// The folded names of the sections that others inherit from.
    pub parents: HashSet<Box<str>>,
    /// The forms of include and inheritance that were followed.
    pub features: BTreeSet<Feature>,
    /// The mistakes in `written` that a reader of `text` cannot see.
    pub diagnostics: Vec<Diagnostic>,
}

impl Sources {
    /// Finds the files called `names` and [joins](Self::join) each. Absent files are left out.
    pub fn read_list(&self, names: &[impl AsRef<str>]) -> Result<List> {
        let texts = names.iter().filter_map(|name| self.find_ini(name.as_ref()).transpose());
        self.join_list(texts.collect::<Result<Vec<_>>>()?)
    }

    /// [Joins](Self::join) each of `texts`.
    pub fn join_list(&self, texts: impl IntoIterator<Item = Text>) -> Result<List> {
        let mut encoding = SharedEncoding::default();
        let part = |text| {
            let text = encoding.apply(text);
            if may_have_directives(&text) {
                Part::flatten(self.join_in(text, &mut encoding)?)
            } else {
                Ok(Part::plain(text))
            }
        };
        Ok(List { parts: texts.into_iter().map(part).collect::<Result<_>>()? })
    }

    /// From now on, names are also looked up in archives in the code pages of `list`, and [`Self::join`] decodes a file
    /// as `list` was decoded.
    pub fn adopt_code_pages(&mut self, list: &List) {
        for text in list.written().filter(|text| text.has_non_ascii_content()) {
            self.code_pages.add(text.encoding);
        }
        self.name_encoding = SharedEncoding::for_users_of(list.written());
    }
}

/// A quick test, which spares most files the time and memory that joining takes.
fn may_have_directives(text: &Text) -> bool {
    let mut is_found = text.is_for_client();
    text.as_ini().for_each_line(|_, line| {
        let line = ini::content(line);
        is_found |= line.starts_with(['+', '$']) && line.contains('=');
        is_found |= line.starts_with('[') && line.contains(['#', '$', ':']);
    });
    is_found
}

impl Part {
    /// A file that takes nothing from others.
    pub fn plain(text: Text) -> Self {
        let (parents, features, diagnostics) = Default::default();
        Self { written: vec![text.clone()], text, places: None, parents, features, diagnostics }
    }

    fn flatten(joined: Joined) -> Result<Self> {
        let Joined { ini, texts, features, parents, mut diagnostics, skipped_lines } = joined;
        if features.is_empty() {
            return Ok(Self { diagnostics, ..Self::plain(texts[0].clone()) });
        }
        let (mut flat, mut places) = (String::new(), Vec::new());
        // Keys and values are padded to the columns where they were written.
        let padding = |column: u32, used: usize| " ".repeat((column as usize).saturating_sub(1 + used));
        for section in ini.sections.into_iter().filter(|section| !DIRECTIVES.contains(&&*section.name)) {
            _ = writeln!(flat, "{}[{}]", padding(section.place.column, 0), section.name);
            places.push(section.place);
            for entry in section.entries {
                let start = format!("{}{}=", padding(entry.place.column, 0), entry.key);
                _ = writeln!(flat, "{start}{}{}", padding(entry.value_column, start.chars().count()), entry.value);
                if flat.len() > MAX_INI_BYTES {
                    return Err(too_large("16 MiB", &entry.place));
                }
                places.push(entry.place);
            }
        }
        diagnostics.extend(skipped_lines);
        let parents = parents.iter().map(|name| fold(name)).collect();
        let text = texts[0].with_content(&flat);
        Ok(Self { text, written: texts, places: Some(places), parents, features, diagnostics })
    }

    /// Where a line of [`Self::text`] was written.
    pub fn place(&self, line: u32) -> Place {
        let written = self.places.as_ref().and_then(|places| places.get((line as usize).checked_sub(1)?));
        written.cloned().unwrap_or_else(|| self.text.place(line))
    }

    /// Whether [`Self::text`] is the file as it was written.
    pub fn is_plain(&self) -> bool {
        self.places.is_none()
    }
}

impl List {
    /// Has `load` read [`Self::files`]. Returns its table, with its diagnostics and those of joining, each once and at
    /// the line where it was written.
    pub fn load<T>(
        &self,
        load: impl FnOnce(&[IniFile]) -> Result<(T, Vec<Diagnostic>)>,
    ) -> Result<(T, Vec<Diagnostic>)> {
        let (table, found) = load(&self.files())?;
        let joining = self.parts.iter().flat_map(|part| &part.diagnostics).cloned();
        let mut diagnostics: Vec<_> = joining.chain(found.into_iter().map(|found| self.relocate(found))).collect();
        // A line that many sections inherit is reported for each of them.
        let mut seen = HashSet::new();
        diagnostics.retain(|diagnostic| seen.insert(diagnostic.to_string()));
        Ok((table, diagnostics))
    }

    /// The text for a reader, with includes and inheritance worked in.
    pub fn files(&self) -> Vec<IniFile<'_>> {
        self.parts.iter().map(|part| part.text.as_ini()).collect()
    }

    /// The files as their authors wrote them.
    pub fn written_files(&self) -> Vec<IniFile<'_>> {
        self.written().map(Text::as_ini).collect()
    }

    /// The same files as [`Self::written_files`].
    pub fn written(&self) -> impl Iterator<Item = &Text> {
        self.parts.iter().flat_map(|part| &part.written)
    }

    /// The file and line at which a line of [`Self::files`] was written.
    pub fn place(&self, origin: Origin) -> (String, u32) {
        let Place { file, line, .. } = self.parts[origin.file as usize].place(origin.line);
        (file.to_string(), line)
    }

    /// The line of [`Self::files`] that `diagnostic` is about.
    pub fn origin(&self, diagnostic: &Diagnostic) -> Option<Origin> {
        let file = self.parts.iter().position(|part| *part.text.name == diagnostic.file)?;
        Some(Origin { file: file as u32, line: diagnostic.line, column: diagnostic.column })
    }

    /// Changes a diagnostic about [`Self::files`] to point at the original file and line.
    pub fn relocate(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        if let Some(origin) = self.origin(&diagnostic) {
            (diagnostic.file, diagnostic.line) = self.place(origin);
        }
        diagnostic
    }
}
