//! Cuts text into tokens, in spaced and unspaced scripts alike. Not constant-time.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

const WORD: &str = r"[\p{L}\p{M}\p{N}_]";
/// Scripts that put no spaces between words, and the Japanese long-vowel mark, which belongs to no script.
const UNSPACED: &str = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]";
/// NFKC turns the 3 bytes of U+FDFA into 33.
const MAX_GROWTH: usize = 11;

static SPACED_OR_UNSPACED_RUN: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!("[{WORD}--{UNSPACED}]+|[{WORD}&&{UNSPACED}]+")));
static STARTS_UNSPACED: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^{UNSPACED}")));

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is fixed")
}

/// NFKC, then lower case.
pub(super) fn normalise(text: &str) -> Zeroizing<String> {
    Zeroizing::new(Zeroizing::new(text.nfkc().collect::<String>()).to_lowercase())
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
