//! The rules for names that a host chooses, such as those of parties, uploads, classes and items.

use super::{Result, ensure, error};

/// Fails unless `name` is safe to quote in a message. `what` is how the error calls it.
pub(crate) fn expect(what: &str, name: &str, max_bytes: usize) -> Result<()> {
    let valid = (1..=max_bytes).contains(&name.len()) && !name.contains(char::is_control);
    ensure!(valid, InvalidArgument, "{what} is 1 to {max_bytes} bytes without control characters");
    Ok(())
}

/// The names in bytewise order, if they all differ. `noun` is what each one names.
pub(crate) fn sorted(noun: &str, names: &[impl AsRef<str>]) -> Result<Vec<String>> {
    let mut names: Vec<_> = names.iter().map(|name| name.as_ref().to_owned()).collect();
    names.sort();
    match names.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(error!(InvalidArgument, "the {noun} {:?} is named twice", pair[0])),
        None => Ok(names),
    }
}

/// The names at these places, which come from a peer's answer.
pub(crate) fn at(names: &[String], places: impl IntoIterator<Item = usize>) -> Result<Vec<String>> {
    let name =
        |place: usize| names.get(place).cloned().ok_or_else(|| error!(Format, "the answer is not one of the labels"));
    places.into_iter().map(name).collect()
}
