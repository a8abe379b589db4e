//! The names in the rules' `[Sides]`, which THEME.INI and EVA.INI refer to.

use std::borrow::Cow;

use ts_sound_bank::themes::STOCK_SIDES;

/// This many names fit on one line of a trace.
pub(crate) const MAX_SIDES: usize = 60;

type Name = Cow<'static, str>;

const STOCK: &[Name] = &{
    let [gdi, nod, civilian, mutant] = STOCK_SIDES;
    [Cow::Borrowed(gdi), Cow::Borrowed(nod), Cow::Borrowed(civilian), Cow::Borrowed(mutant)]
};

/// The list of sides. The default is the stock game's, and needs no allocation.
#[derive(Clone, PartialEq)]
pub(crate) struct Sides(Cow<'static, [Name]>);

impl Default for Sides {
    fn default() -> Self {
        Self(Cow::Borrowed(STOCK))
    }
}

impl Sides {
    pub(crate) fn new(names: &[impl AsRef<str>]) -> Self {
        Self(names.iter().take(MAX_SIDES).map(|name| name.as_ref().to_owned().into()).collect())
    }

    pub(crate) fn names(&self) -> &[Name] {
        &self.0
    }
}
