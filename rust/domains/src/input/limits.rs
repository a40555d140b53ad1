//! Limits that hold for the files of every domain.

use super::{Error, Result};

pub const MAX_INSTANCES: usize = 100_000;
/// A search over this many variables takes some tens of megabytes.
const ALWAYS_JUSTIFIED: usize = 1_000_000;

/// Where things exist merely by being counted, a few bytes could ask for gigabytes. A file that
/// uses them has several bytes for each. `things` is a plural, such as "variables".
pub fn check_justified(count: usize, things: &str, text: &str) -> Result<()> {
    if count <= ALWAYS_JUSTIFIED.max(text.len()) {
        return Ok(());
    }
    Err(Error::new(format!(
        "{count} {things} are more than a file of {} bytes can use; number them without gaps",
        text.len()
    )))
}

/// To be asked before an instance is added to the `listed` ones of a file.
pub fn check_room(listed: usize) -> Result<()> {
    match listed {
        ..MAX_INSTANCES => Ok(()),
        _ => Err(Error::new(format!("a file may hold {MAX_INSTANCES} instances at most"))),
    }
}
