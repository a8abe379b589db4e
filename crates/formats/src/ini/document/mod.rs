//! Compact storage for INI files that were read together.
//!
//! A file within the size limit can have millions of lines. So all text is stored in two strings, and each line is a
//! few offsets into them. Sections and entries are views that are created on demand.

mod views;

use std::ops::Range;

pub use views::{Block, Entry, Section};

use super::file::{IniFile, Origin, numbered_lines};
use super::lines::{Line, Reader};
use super::names::{Folded, Index};
use super::report::Report;
use crate::error::{ErrorKind, Result};

/// So that offsets fit in 32 bits.
const MAX_TEXT: usize = 1 << 30;
/// Header 0 never continues an earlier section, so index 0 can mean "none".
const NO_HEADER: u32 = 0;

/// Several INI files, merged so that later files override earlier ones.
#[derive(Debug, Default)]
pub struct Document {
    /// Every header's name, back to back.
    names: String,
    headers: Vec<HeaderRecord>,
    /// Every entry's key and value, back to back.
    text: String,
    entries: Vec<EntryRecord>,
    files: Vec<FileRecord>,
    /// Each section's first header.
    sections: Index,
}

#[derive(Debug)]
struct HeaderRecord {
    name: u32,
    line: u32,
    first_entry: u32,
    /// The next header with the same section name.
    next: u32,
}

#[derive(Debug)]
struct EntryRecord {
    key: u32,
    value: u32,
    line: u32,
    column: u16,
    value_column: u16,
}

#[derive(Debug)]
struct FileRecord {
    first_header: u32,
    first_entry: u32,
}

impl Document {
    /// Fails only if a file is too large; lines that cannot be read go to `report`.
    pub fn read(files: &[IniFile], report: &mut Report) -> Result<Self> {
        Self::read_sections(files, |_| true, report)
    }

    /// Like [`read`](Self::read), but skips sections whose name is not `wanted`. That is faster, and reports nothing
    /// about them.
    pub fn read_sections(files: &[IniFile], wanted: impl Fn(&str) -> bool, report: &mut Report) -> Result<Self> {
        let mut document = Self::default();
        for (position, file) in (0..).zip(files) {
            if document.names.len() + document.text.len() > MAX_TEXT {
                return Err(ErrorKind::TooLarge.because("INI files that are read together may have 1 GiB at most"));
            }
            let text = file.limited_text()?;
            document.begin_file(&text);
            let reader = Reader { file: position, wants_section: &wanted, ..Reader::new(report) };
            reader.read(&text, |line| match line {
                Line::Header { name, origin, .. } if wanted(name) => document.push_header(name, origin),
                // To the games, an empty value is an absent key.
                Line::Entry(entry) if !entry.value.is_empty() => document.push_entry(entry),
                _ => {}
            });
        }
        document.join_sections();
        Ok(document)
    }

    /// The section called `name`, in any letter case.
    pub fn section(&self, name: &str) -> Option<Section<'_>> {
        let first = self.sections.get(Folded(name), |header| Folded(self.name(header)))?;
        Some(Section::starting_with(self.block(first)))
    }

    /// Every section, in the order of their first headers.
    pub fn sections(&self) -> impl Iterator<Item = Section<'_>> {
        self.blocks().filter_map(|block| self.section(block.name).filter(|section| section.origin == block.origin))
    }

    /// Every header with the entries under it, in the order read.
    pub fn blocks(&self) -> impl Iterator<Item = Block<'_>> {
        (0..self.headers.len() as u32).map(|header| self.block(header))
    }

    /// The section that contains a line.
    pub fn section_at(&self, line: Origin) -> Option<Section<'_>> {
        let mut files = self.files.get(line.file as usize..)?.iter().map(|file| file.first_header as usize);
        let (start, end) = (files.next()?, files.next().unwrap_or(self.headers.len()));
        let above = self.headers[start..end].partition_point(|header| header.line <= line.line);
        self.section(self.name((start + above.checked_sub(1)?) as u32))
    }

    /// Makes room for all of a file's lines at once: growing by doubling would take up to three times the memory.
    fn begin_file(&mut self, text: &str) {
        let (mut headers, mut entries) = (0, 0);
        for (_, line) in numbered_lines(text) {
            match line.bytes().find(|byte| matches!(byte, b'[' | b'=')) {
                Some(b'[') if line.contains(']') => headers += 1,
                Some(b'=') if line.len() > 2 => entries += 1,
                _ => {}
            }
        }
        self.files.push(FileRecord { first_header: self.headers.len() as u32, first_entry: self.entries.len() as u32 });
        self.headers.reserve_exact(headers);
        self.entries.reserve_exact(entries);
    }

    fn push_header(&mut self, name: &str, origin: Origin) {
        self.headers.push(HeaderRecord {
            name: append(&mut self.names, name),
            line: origin.line,
            first_entry: self.entries.len() as u32,
            next: NO_HEADER,
        });
    }

    fn push_entry(&mut self, entry: Entry) {
        let narrow = |column: u32| u16::try_from(column).unwrap_or(u16::MAX);
        self.entries.push(EntryRecord {
            key: append(&mut self.text, entry.key),
            value: append(&mut self.text, entry.value),
            line: entry.origin.line,
            column: narrow(entry.origin.column),
            value_column: narrow(entry.value_column),
        });
    }

    fn join_sections(&mut self) {
        let mut sections = Index::for_up_to(self.headers.len());
        for header in (0..self.headers.len() as u32).rev() {
            let next = sections.insert(header, |header| Folded(self.name(header)));
            self.headers[header as usize].next = next.unwrap_or(NO_HEADER);
        }
        self.sections = sections;
    }

    fn name(&self, header: u32) -> &str {
        let end = self.headers.get(header as usize + 1).map_or(self.names.len(), |next| next.name as usize);
        &self.names[self.headers[header as usize].name as usize..end]
    }

    fn block(&self, header: u32) -> Block<'_> {
        let file = self.files.partition_point(|file| file.first_header <= header) as u32 - 1;
        let origin = Origin { file, line: self.headers[header as usize].line, column: 1 };
        Block { name: self.name(header), origin, document: self, header }
    }

    /// The block that continues the section of `header`.
    fn block_after(&self, header: u32) -> Option<Block<'_>> {
        let next = self.headers[header as usize].next;
        (next != NO_HEADER).then(|| self.block(next))
    }

    /// The positions of the entries under `header`.
    fn entries_under(&self, header: u32) -> Range<u32> {
        let end = self.headers.get(header as usize + 1).map_or(self.entries.len() as u32, |next| next.first_entry);
        self.headers[header as usize].first_entry..end
    }

    fn key(&self, position: u32) -> &str {
        let entry = &self.entries[position as usize];
        &self.text[entry.key as usize..entry.value as usize]
    }

    fn entry(&self, position: u32) -> Entry<'_> {
        let entry = &self.entries[position as usize];
        let end = self.entries.get(position as usize + 1).map_or(self.text.len(), |next| next.key as usize);
        let file = self.files.partition_point(|file| file.first_entry <= position) as u32 - 1;
        let origin = Origin { file, line: entry.line, column: entry.column.into() };
        Entry {
            key: self.key(position),
            value: &self.text[entry.value as usize..end],
            origin,
            value_column: entry.value_column.into(),
        }
    }
}

/// Appends `part` to `text`, and returns where it starts.
fn append(text: &mut String, part: &str) -> u32 {
    let start = text.len() as u32;
    text.push_str(part);
    start
}
