//! Telling the caller how far long work has come.

/// How far one stage of a check has come. A stage starts with nothing done.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// Such as "Reading maps".
    pub stage: &'static str,
    /// How many of its steps are done.
    pub done: usize,
    /// How many it has.
    pub steps: usize,
}
