//! Which names an archive can hold.

use std::collections::HashMap;

use super::{Archive, Input, bag, mix};

/// One sentence for each file whose name the game could not find, or could not tell from another.
pub fn problems(inputs: &[Input], archive: Archive) -> Vec<String> {
    let (max_chars, limited_by) = match archive {
        Archive::Mix => (mix::MAX_NAME_CHARS, "the game reads"),
        Archive::Bag => (bag::MAX_NAME_CHARS, "a bag holds"),
    };
    let (mut by_name, mut by_hash) = (HashMap::new(), HashMap::new());
    let mut problem = |input: &Input| {
        let name = &input.name;
        if !name.chars().all(|c| c.is_ascii() && !c.is_control()) {
            Some("the name is not plain ASCII, so the game would find it under one Windows code page at most".into())
        } else if name.len() > max_chars {
            Some(format!("the name has {} characters, and {limited_by} at most {max_chars}", name.len()))
        } else if let Some(other) = by_name.insert(name.to_ascii_uppercase(), input.path.clone()) {
            Some(format!("{} would have the same name in the archive", other.display()))
        } else if archive == Archive::Mix {
            let other = by_hash.insert(mix::id(name), input.path.clone())?;
            Some(format!("a MIX archive stores a hash of each name, and {} has the same hash", other.display()))
        } else {
            None
        }
    };
    let sentence = |input: &Input| Some(format!("{}: {}; rename it", input.path.display(), problem(input)?));
    inputs.iter().filter_map(sentence).collect()
}
