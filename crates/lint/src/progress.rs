//! Progress reports for long checks.

/// The progress of one stage of a check. Each stage starts with `done` at 0.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// Such as "Reading maps".
    pub stage: &'static str,
    /// How many of its steps are done.
    pub done: usize,
    /// The total number of steps.
    pub steps: usize,
}
