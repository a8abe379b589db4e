//! Follows `BasedOn=` and includes.

use std::collections::{BTreeSet, HashSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::find::{Finder, normalized};
use super::{Entry, Feature, INI_SYSTEM, Ini, SharedEncoding, Text};
use crate::error::{Error, ErrorKind, Result};
use crate::files::{Sources, Target};
use crate::ini::{Diagnostic, Line, MAX_INI_BYTES, Place, Quoted, Reader, Report};
use crate::kinds;

/// Most of a map's bytes are in these sections, and none of them can name a sound.
const PACKED: [&str; 5] = ["IsoMapPack5", "OverlayPack", "OverlayDataPack", "PreviewPack", "Digest"];
/// How many files may be nested.
const MAX_DEPTH: usize = 32;
/// How many diagnostics are kept of each of the two sorts.
const MAX_DIAGNOSTICS: usize = 1000;

/// An INI file, with everything that it includes or inherits from other files.
#[derive(Default)]
#[non_exhaustive]
pub struct Joined {
    /// The result.
    pub ini: Ini,
    /// The file itself, then the files that it drew in.
    pub texts: Vec<Text>,
    /// The forms of include and inheritance that were followed.
    pub features: BTreeSet<Feature>,
    /// The sections that others inherit from.
    pub parents: HashSet<Rc<str>>,
    /// The includes and the inheritance that could not be followed.
    pub diagnostics: Vec<Diagnostic>,
    /// The lines that are neither a header nor an entry.
    pub skipped_lines: Vec<Diagnostic>,
}

/// A limit on the work for one file and all that it includes.
pub(super) struct Budget {
    left: usize,
    limit: &'static str,
}

impl Budget {
    pub fn spend(&mut self, amount: usize, place: &Place) -> Result<()> {
        self.left = self.left.checked_sub(amount).ok_or_else(|| too_large(self.limit, place))?;
        Ok(())
    }
}

pub(super) fn too_large(limit: &str, place: &Place) -> Error {
    let cause = format_args!("an INI file, with all that it includes and inherits, may have at most {limit}");
    ErrorKind::TooLarge.because(cause).about(format_args!("{}:{}", place.file, place.line))
}

pub(super) struct Joiner<'a> {
    sources: &'a Sources,
    finder: Finder,
    encoding: &'a mut SharedEncoding,
    pub joined: Joined,
    /// The files being read. Each is named by the one before it.
    chain: Vec<(PathBuf, Text)>,
    read: HashSet<PathBuf>,
    appended: usize,
    bytes: Budget,
    lines: Budget,
    files: Budget,
    pub inherited: Budget,
}

impl Sources {
    /// The file that the game gets when it opens `name`, before anything is joined to it.
    pub fn find_ini(&self, name: &str) -> Result<Option<Text>> {
        Finder::default().find(self, name)
    }

    /// Follows the includes and the inheritance of `text`, by the rules of the [layout](Self::layout). Fails only past
    /// a limit, and before the work is done.
    pub fn join(&self, text: Text) -> Result<Joined> {
        let mut encoding = self.name_encoding;
        self.join_in(encoding.apply(text), &mut encoding)
    }

    pub(super) fn join_in(&self, text: Text, encoding: &mut SharedEncoding) -> Result<Joined> {
        let mut joiner = Joiner {
            sources: self,
            finder: Finder::default(),
            encoding,
            joined: Joined::default(),
            chain: Vec::new(),
            read: HashSet::new(),
            appended: 0,
            bytes: Budget { left: MAX_INI_BYTES.saturating_sub(text.data.len()), limit: "16 MiB" },
            lines: Budget { left: 500_000, limit: "500,000 headers and entries" },
            files: Budget { left: 65_535, limit: "65,535 included files" },
            inherited: Budget { left: 1_000_000, limit: "1,000,000 inherited keys" },
        };
        let mut ini = Ini::default();
        joiner.load(text, &mut ini)?;
        joiner.inherit(&mut ini, Feature::Inherits)?;
        Ok(Joined { ini, ..joiner.joined })
    }
}

impl Joiner<'_> {
    /// Reads `text` into `ini`, and then the files that it names.
    fn load(&mut self, text: Text, ini: &mut Ini) -> Result<()> {
        self.chain.push((identity(&text), text.clone()));
        if text.is_for_client() {
            ini.append(self.build_as_client(&text)?);
        } else {
            self.parse(&text, ini, EmptyValues::Skip)?;
        }

        let inherits = self.take_file_list(ini, "$Inherit", Feature::Inherit);
        let ares_includes = self.take_file_list(ini, "#include", Feature::AresInclude);
        let includes = self.take_file_list(ini, "$Include", Feature::Include);
        let mut bases = Vec::new();
        for entry in &inherits {
            bases.push(self.load_alone(entry, Feature::Inherit)?);
        }
        ini.fill_from(&bases);
        for entry in &ares_includes {
            self.include_once(entry, Feature::AresInclude, ini)?;
        }
        for entry in &includes {
            if self.is_vinifera() {
                ini.append(self.load_alone(entry, Feature::Include)?);
            } else {
                self.include_once(entry, Feature::Include, ini)?;
            }
        }
        self.chain.pop();
        Ok(())
    }

    /// Removes a section of file names from `ini`, and returns those to follow.
    fn take_file_list(&mut self, ini: &mut Ini, section: &str, feature: Feature) -> Vec<Entry> {
        // Vinifera reads the list like any other, so a key that is used twice drops a file.
        let in_force = self.is_vinifera().then(|| ini.entries(section).into_iter().cloned().collect());
        let all = ini.take(section);
        let mut entries = in_force.unwrap_or(all);
        let is_active = entries.first().is_some_and(|first| self.is_active(feature, &first.place));
        let mut names = HashSet::new();
        entries.retain(|entry| is_active && names.insert(entry.value.clone()));
        entries
    }

    /// Ares and Phobos read each file once, straight into what they have so far.
    fn include_once(&mut self, entry: &Entry, feature: Feature, ini: &mut Ini) -> Result<()> {
        match self.open(entry, feature)? {
            Some(text) if !self.read.contains(&identity(&text)) => {
                self.spend_on(&text, entry)?;
                self.load(text, ini)
            }
            _ => Ok(()),
        }
    }

    /// Vinifera builds each file by itself before it merges it, and does so each time that the file is named.
    fn load_alone(&mut self, entry: &Entry, feature: Feature) -> Result<Ini> {
        let mut ini = Ini::default();
        if let Some(text) = self.open(entry, feature)? {
            self.spend_on(&text, entry)?;
            self.load(text, &mut ini)?;
        }
        Ok(ini)
    }

    /// The file that the client writes for `text`, which is in `INI/Base`.
    fn build_as_client(&mut self, text: &Text) -> Result<Ini> {
        let mut ini = self.lay_over_base(text)?;
        self.inherit(&mut ini, Feature::BaseSection)?;
        // An empty value has now done its work of blanking an inherited one. To the game it is an absent key.
        ini.retain(|entry| !entry.value.is_empty());
        Ok(ini)
    }

    fn lay_over_base(&mut self, text: &Text) -> Result<Ini> {
        let mut own = Ini::default();
        self.parse(text, &mut own, EmptyValues::Keep)?;
        let based_on = own.take(INI_SYSTEM).into_iter().rfind(|entry| &*entry.key == "BasedOn");
        let Some(entry) = based_on else { return Ok(own) };
        self.joined.features.insert(Feature::BasedOn);
        if !entry.value.is_empty()
            && let Some(base) = self.open(&entry, Feature::BasedOn)?
        {
            self.spend_on(&base, &entry)?;
            self.chain.push((identity(&base), base.clone()));
            let mut ini = self.lay_over_base(&base)?;
            self.chain.pop();
            ini.replace_keys(own);
            return Ok(ini);
        }
        Ok(own)
    }

    /// The file that `entry` names. If it is missing, unreadable or circular, that is reported.
    fn open(&mut self, entry: &Entry, feature: Feature) -> Result<Option<Text>> {
        self.files.spend(1, &entry.place)?;
        let (noun, start, found) = match feature {
            Feature::BasedOn => ("base", "this file's", self.find_base(&entry.value)),
            _ => ("include", "the game's", self.finder.find(self.sources, &entry.value)),
        };
        let (kind, problem, fix) = match found {
            Ok(Some(text)) => match self.circle_through(&text) {
                None => return Ok(Some(self.encoding.apply(text))),
                Some(circle) => (kinds::CIRCULAR_INCLUDE, format!("is circular: {circle}"), "remove this line".into()),
            },
            Ok(None) => {
                let outcome = match (feature, self.sources.layout().target) {
                    (Feature::BasedOn, _) => "it counts as empty",
                    (Feature::AresInclude, _) | (_, None) => "it is skipped",
                    _ => "the game will not start",
                };
                let fix = if entry.value.starts_with('"') {
                    "remove the quotes, which count as a part of the name".into()
                } else {
                    format!("its path starts at {start} folder")
                };
                (kinds::MISSING_INCLUDE, format!("is missing, so {outcome}"), fix)
            }
            Err(error) if error.kind() == ErrorKind::TooLarge => return Err(error),
            Err(error) => (kinds::UNREADABLE_INCLUDE, "cannot be read".into(), error.to_string()),
        };
        let warning = Diagnostic::warning(kind, format_args!("the {noun} {} {problem}", Quoted(&entry.value)));
        self.report(warning.at(&entry.place_of(&entry.value)).about(&entry.value).with_fix(fix));
        Ok(None)
    }

    /// A `BasedOn=` path starts at the folder of the file that has it.
    fn find_base(&mut self, relative: &str) -> Result<Option<Text>> {
        let folder_of = |(_, text): &(_, Text)| Some(text.path.as_deref()?.parent()?.to_owned());
        let base = self.chain.iter().find(|(_, text)| text.is_for_client()).and_then(folder_of);
        let Some((base, folder)) = base.zip(self.chain.last().and_then(folder_of)) else { return Ok(None) };
        self.finder.open_within(&base.join("../.."), &folder, relative)
    }

    /// The file names from `text` back to itself, if it is being read already.
    fn circle_through(&self, text: &Text) -> Option<String> {
        let own = identity(text);
        let start = self.chain.iter().position(|(earlier, _)| *earlier == own)?;
        let circle = self.chain[start..].iter().map(|(_, earlier)| earlier).chain([text]);
        Some(circle.map(Text::file_name).collect::<Vec<_>>().join(" > "))
    }

    fn spend_on(&mut self, text: &Text, entry: &Entry) -> Result<()> {
        if self.chain.len() >= MAX_DEPTH {
            return Err(too_large(&format!("{MAX_DEPTH} levels of files"), &entry.place));
        }
        self.bytes.spend(text.data.len(), &entry.place)
    }

    fn parse(&mut self, text: &Text, ini: &mut Ini, empty_values: EmptyValues) -> Result<()> {
        let is_new = self.read.insert(identity(text));
        let room = if is_new { MAX_DIAGNOSTICS.saturating_sub(self.joined.skipped_lines.len()) } else { 0 };
        let mut report = Report::with_room(room);
        let reader = Reader { wants_section: &|name| !PACKED.contains(&name), ..Reader::new(&mut report) };
        let mut section = 0;
        let flow = reader.try_read(&text.as_ini().limited_text()?, |line| match line {
            Line::Entry(entry) if entry.value.is_empty() && empty_values == EmptyValues::Skip => {
                ControlFlow::Continue(())
            }
            _ => self.add_line(line, text, ini, &mut section).map_or_else(ControlFlow::Break, ControlFlow::Continue),
        });
        if let ControlFlow::Break(error) = flow {
            return Err(error);
        }
        if is_new {
            self.joined.texts.push(text.clone());
        }
        if room > 0 {
            self.joined.skipped_lines.extend(report.finish(&[text.as_ini()]));
        }
        Ok(())
    }

    /// `section` is the position of the section that the line is in.
    fn add_line(&mut self, line: Line, text: &Text, ini: &mut Ini, section: &mut usize) -> Result<()> {
        let (Line::Header { origin, .. } | Line::Entry(crate::ini::Entry { origin, .. })) = line;
        let place = Place { column: origin.column, ..text.place(origin.line) };
        self.lines.spend(1, &place)?;
        match line {
            Line::Header { name, parent, .. } => {
                *section = ini.open(name, place.clone());
                if let Some(parent) = parent
                    && self.is_active(Feature::AresInheritance, &place)
                {
                    self.copy_parent(ini, *section, parent, &place)?;
                }
            }
            Line::Entry(entry) => {
                let mut key = entry.key.into();
                if entry.key == "+" && self.is_active(Feature::AresAppend, &place) {
                    self.appended += 1;
                    key = format!("+{}", self.appended).into();
                }
                let entry = Entry { key, value: entry.value.into(), place, value_column: entry.value_column };
                ini.sections[*section].entries.push(entry);
            }
        }
        Ok(())
    }

    pub fn is_vinifera(&self) -> bool {
        self.sources.layout().target == Some(Target::Vinifera)
    }

    /// Whether `feature`, which `place` uses, works in this game. If it does not, that is reported.
    pub fn is_active(&mut self, feature: Feature, place: &Place) -> bool {
        let Some(reason) = self.sources.layout().why_inactive(feature) else {
            self.joined.features.insert(feature);
            return true;
        };
        self.report_inactive(feature, place, &reason);
        false
    }

    pub fn report_inactive(&mut self, feature: Feature, place: &Place, reason: &str) {
        let message = format_args!("`{}` has no effect: {reason}", feature.spelling());
        self.report(Diagnostic::warning(kinds::INACTIVE_DIRECTIVE, message).at(place).about(feature.spelling()));
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        let diagnostics = &mut self.joined.diagnostics;
        if diagnostics.len() < MAX_DIAGNOSTICS {
            diagnostics.push(diagnostic);
        } else if diagnostics.len() == MAX_DIAGNOSTICS {
            let message = format_args!("only {MAX_DIAGNOSTICS} diagnostics about includes and inheritance are kept");
            let place = Place { file: diagnostic.file.into(), line: diagnostic.line, column: diagnostic.column };
            diagnostics.push(Diagnostic::warning(kinds::TOO_MANY_DIAGNOSTICS, message).at(&place));
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum EmptyValues {
    Keep,
    Skip,
}

/// A key that is the same for every spelling of the path to one file.
fn identity(text: &Text) -> PathBuf {
    text.path.as_deref().map_or_else(|| Path::new(&text.name.to_uppercase()).to_owned(), normalized)
}
