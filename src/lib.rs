//! A sound manager for Command & Conquer: Tiberian Sun.

mod error;

pub use error::{Error, ErrorKind, Result};
