//! Cuts text into tokens, in spaced and unspaced scripts alike. Not constant-time.
//!
//! A saved model is right only while tokens stay the same, so letters and case are held at Unicode 16, whatever
//! the compiler and the regex crate know.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

const WORD: &str = r"[[\p{L}\p{M}\p{N}_]&&\p{Age=16.0}]";
/// Scripts that put no spaces between words, and the Japanese long-vowel mark, which belongs to no script.
const UNSPACED: &str = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]";
/// NFKC turns the 3 bytes of U+FDFA into 33.
const MAX_GROWTH: usize = 11;

static SPACED_OR_UNSPACED_RUN: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!("[{WORD}--{UNSPACED}]+|[{WORD}&&{UNSPACED}]+")));
static STARTS_UNSPACED: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^{UNSPACED}")));
/// The standard library's lower case of these depends on its version of Unicode.
static SIGMA_OR_NEWER: LazyLock<Regex> = LazyLock::new(|| pattern(r"[Σ\P{Age=16.0}]"));
static CASED: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\p{Cased}&&\p{Age=16.0}]"));
static CASE_IGNORABLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\p{Case_Ignorable}&&\p{Age=16.0}]"));

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is fixed")
}

/// NFKC, then lower case.
pub(super) fn normalise(text: &str) -> Zeroizing<String> {
    lower_case(&Zeroizing::new(text.nfkc().collect::<String>()))
}

/// As `str::to_lowercase` under Unicode 16.
fn lower_case(text: &str) -> Zeroizing<String> {
    if text.is_ascii() {
        return Zeroizing::new(text.to_ascii_lowercase());
    }
    // No character grows by more than half, so the buffer never moves and leaves no copy.
    let mut lower = Zeroizing::new(String::with_capacity(text.len() + text.len() / 2));
    let mut done = 0;
    for found in SIGMA_OR_NEWER.find_iter(text) {
        lower.extend(text[done..found.start()].chars().flat_map(char::to_lowercase));
        done = found.end();
        lower.push_str(match found.as_str() {
            "Σ" if meets_cased(text[..found.start()].chars().rev()) && !meets_cased(text[done..].chars()) => "ς",
            "Σ" => "σ",
            newer => newer,
        });
    }
    lower.extend(text[done..].chars().flat_map(char::to_lowercase));
    lower
}

/// Whether a word goes on in this direction, by Unicode's rule for a final sigma.
fn meets_cased(mut characters: impl Iterator<Item = char>) -> bool {
    let is_in = |class: &Regex, character: char| class.is_match(character.encode_utf8(&mut [0; 4]));
    characters.find(|&character| !is_in(&CASE_IGNORABLE, character)).is_some_and(|next| is_in(&CASED, next))
}

/// Whether the text has at most `limit` bytes both before and after NFKC.
pub(super) fn fits(text: &str, limit: usize) -> bool {
    let take = |room: usize, character: char| room.checked_sub(character.len_utf8());
    let cannot_outgrow = || text.len() <= limit / MAX_GROWTH || text.is_ascii();
    text.len() <= limit && (cannot_outgrow() || text.nfkc().try_fold(limit, take).is_some())
}

/// The tokens of normalised text.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = &str> {
    SPACED_OR_UNSPACED_RUN.find_iter(text).flat_map(|run| {
        let run = run.as_str();
        let unspaced = !run.is_ascii() && STARTS_UNSPACED.is_match(run);
        let characters = run.char_indices().take_while(move |_| unspaced).flat_map(move |(start, _)| {
            run[start..].char_indices().take(2).map(move |(offset, last)| &run[start..start + offset + last.len_utf8()])
        });
        characters.chain((!unspaced).then_some(run))
    })
}

/// The tokens that a text counts as, after NFKC and lower case: each run of letters, marks, digits and `_`.
/// A run of Han or another unspaced script gives its single characters and adjacent pairs instead.
pub fn tokenise(text: &str) -> Vec<String> {
    tokens(&normalise(text)).map(str::to_owned).collect()
}
