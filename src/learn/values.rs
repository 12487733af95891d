//! When two spellings are one label, category or item. docs/tables.md states the rule.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::OnceLock;

use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

use crate::base::{Result, error};
use crate::paillier::Decimal;

/// A longer text is no spelling of any name, which has at most 1024 bytes.
const MAX_SPELLING_BYTES: usize = 1 << 14;

/// What all spellings of one label, category or item have in common. It is for comparing, not for showing.
///
/// Case, spacing, Unicode's composed and compatibility forms, curly quotes and a closing full stop make no
/// difference, and numbers are compared by their exact value.
///
/// ```
/// use veilfit::value_key;
/// assert_eq!(value_key("1"), value_key("+1.00"));
/// assert_eq!(value_key("Far\u{a0}South"), value_key("far  south"));
/// assert_ne!(value_key("1"), value_key("true"));
/// ```
pub fn value_key(text: &str) -> String {
    let plain = Zeroizing::new(text.nfkc().filter_map(plain_character).collect::<String>());
    let lower = Zeroizing::new(plain.to_lowercase());
    let mut key = lower.split_whitespace().collect::<Vec<_>>().join(" ");
    if key.strip_suffix('.').is_some_and(|rest| rest.ends_with(char::is_alphanumeric)) {
        key.pop();
    }
    number_key(&key).unwrap_or(key)
}

/// What a keyboard has for a typographic character, and nothing for an invisible one.
fn plain_character(character: char) -> Option<char> {
    match character {
        '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}' => None,
        '‘' | '’' => Some('\''),
        '“' | '”' => Some('"'),
        '\u{2010}'..='\u{2014}' | '−' => Some('-'),
        _ => Some(character),
    }
}

/// A comma is a decimal mark, unless three digits follow it, which could be thousands.
fn number_key(text: &str) -> Option<String> {
    let with_point = match text.split_once(',') {
        Some((whole, fraction)) if !whole.is_empty() && fraction.len() != 3 => format!("{whole}.{fraction}"),
        _ => text.to_owned(),
    };
    Decimal::read(&Zeroizing::new(with_point)).ok().map(|number| number.scientific())
}

/// A schema's labels, categories or items, which can be looked up in any spelling.
#[derive(Debug)]
pub(super) struct Values {
    names: Vec<String>,
    places: HashMap<String, usize>,
    /// The places of the names with each [`value_key`]. Rows that spell as the schema does never need them.
    places_by_key: OnceLock<HashMap<String, Vec<usize>>>,
}

impl Values {
    /// The names must all differ, but may share a key.
    pub fn new(names: Vec<String>) -> Self {
        let places = names.iter().cloned().zip(0..).collect();
        Self { names, places, places_by_key: OnceLock::new() }
    }

    /// The place of the name that is `text` exactly, or else of the only one with its key. It fails if several
    /// have that key.
    pub fn find(&self, text: &str) -> Result<Option<usize>> {
        if let Some(&place) = self.places.get(text) {
            return Ok(Some(place));
        }
        if text.len() > MAX_SPELLING_BYTES {
            return Ok(None);
        }
        let key = Zeroizing::new(value_key(text));
        match self.places_by_key().get(&*key).map(Vec::as_slice) {
            Some(&[place]) => Ok(Some(place)),
            Some(_) => Err(error!(InvalidArgument, "it looks like several of the schema's names, and is none exactly")),
            None => Ok(None),
        }
    }

    fn places_by_key(&self) -> &HashMap<String, Vec<usize>> {
        self.places_by_key.get_or_init(|| {
            let mut places: HashMap<_, Vec<_>> = HashMap::new();
            for (place, name) in self.names.iter().enumerate() {
                places.entry(value_key(name)).or_default().push(place);
            }
            places
        })
    }
}

impl Deref for Values {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.names
    }
}

impl PartialEq for Values {
    fn eq(&self, other: &Self) -> bool {
        self.names == other.names
    }
}

impl Eq for Values {}
