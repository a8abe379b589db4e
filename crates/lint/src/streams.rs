//! THEME.INI and EVA.INI.

use ts_sound_formats::error::Result;

use crate::finding::Finding;
use crate::open::Mod;
use crate::samples::Samples;
use crate::text::Text;
use crate::uses::Playable;

#[derive(Default)]
pub struct Streams {
    pub themes: Option<Playable>,
    pub speech: Option<Playable>,
    pub texts: Vec<Text>,
    pub findings: Vec<Finding>,
}

impl Streams {
    pub fn read(_: &Mod) -> Result<Self> {
        Ok(Self::default())
    }
    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        std::iter::empty()
    }
    pub fn check_files(&mut self, _: &Mod, _: &mut Samples) {}
}
