//! Where bytes come from: folders, the host's own files, and MIX archives.

mod folder;
mod game;
pub(crate) mod mix;
mod name;
mod search;
mod sources;
#[cfg(test)]
mod tests;

pub use sources::{FileLayer, Opened, SourceId, Sources};
