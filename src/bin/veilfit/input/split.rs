//! Cuts text into rows of cells, quoted as in RFC 4180. Cells may be padded outside their quotes, and a quote
//! that is left open is an error, since it would swallow the rows below it.

use std::borrow::Cow;

use anyhow::{Result, bail, ensure};

const MAX_ROW_CELLS: usize = 1 << 20;

/// The one fault of a row that more text could mend.
#[derive(Debug)]
pub struct OpenQuote;

impl std::fmt::Display for OpenQuote {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a cell opens a quote that is never closed")
    }
}

/// Where a cell is in its file's text, without padding and outer quotes.
#[derive(Clone, Copy, Default)]
pub struct Span {
    start: u32,
    end: u32,
    pub quoted: bool,
}

impl Span {
    pub fn of(self, text: &str) -> Cow<'_, str> {
        let cell = text[self.start as usize..self.end as usize].trim();
        if self.quoted && cell.contains('"') { cell.replace("\"\"", "\"").into() } else { cell.into() }
    }

    /// Whether nothing at all is written in it, not even quotes.
    pub fn is_blank(self, text: &str) -> bool {
        !self.quoted && self.of(text).is_empty()
    }
}

/// Needs text shorter than 4 GiB.
#[derive(Clone)]
pub struct Splitter<'t> {
    text: &'t str,
    rest: &'t str,
    /// The line on which the next row starts, from 1.
    pub line: usize,
    pub separator: Option<char>,
}

impl<'t> Splitter<'t> {
    pub fn new(text: &'t str, separator: Option<char>) -> Self {
        Self::starting_at(text, 0, 1, separator)
    }

    /// For the rows from the byte `offset` on, where `line` starts.
    pub fn starting_at(text: &'t str, offset: usize, line: usize, separator: Option<char>) -> Self {
        Self { text, rest: &text[offset..], line, separator }
    }

    /// The byte at which the next row starts.
    pub fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    pub fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn is_at_blank_line(&self) -> bool {
        self.rest.chars().take_while(|&c| !is_break(c)).all(char::is_whitespace)
    }

    /// A splitter one line further down, whatever the quotes, if there is such a line.
    pub fn next_line(&self) -> Option<Self> {
        let mut next = self.clone();
        next.skip_line();
        (!next.is_done()).then_some(next)
    }

    /// Passes over the rest of a line and its end.
    fn skip_line(&mut self) {
        let end = self.rest.trim_start_matches(|c| !is_break(c));
        self.rest = end.strip_prefix("\r\n").or(end.strip_prefix(is_break)).unwrap_or(end);
        self.line += 1;
    }

    pub fn row(&mut self) -> Result<Vec<Span>> {
        let mut cells = vec![self.cell()?];
        while let Some(rest) = self.separator.and_then(|separator| self.rest.strip_prefix(separator)) {
            ensure!(cells.len() < MAX_ROW_CELLS, "a row has at most {MAX_ROW_CELLS} cells");
            self.rest = rest;
            cells.push(self.cell()?);
        }
        self.skip_line();
        Ok(cells)
    }

    fn cell(&mut self) -> Result<Span> {
        let separator = self.separator;
        let ends = |c: char| is_break(c) || Some(c) == separator;
        // Joining files leaves byte-order marks at the start of lines.
        let pads = |c: char| (c.is_whitespace() || c == '\u{feff}') && !ends(c);
        let cell = self.rest.trim_start_matches(pads);
        if let Some(inside) = cell.strip_prefix('"') {
            let Some(len) = closing_quote(inside) else { bail!(OpenQuote) };
            let (breaks, after) = (line_breaks(&inside[..len]), inside[len + 1..].trim_start_matches(pads));
            if after.chars().next().is_none_or(ends) {
                (self.rest, self.line) = (after, self.line + breaks);
                return Ok(self.span(inside, len, true));
            }
            // Within one line, this is text that happens to start with a quotation.
            ensure!(
                breaks == 0,
                "a cell opens a quote that does not close at its end; write a quote in a cell as \"\""
            );
        }
        let len = cell.find(ends).unwrap_or(cell.len());
        self.rest = &cell[len..];
        Ok(self.span(cell, len, false))
    }

    /// The first `len` bytes of a tail of the text.
    fn span(&self, tail: &str, len: usize, quoted: bool) -> Span {
        let start = self.text.len() - tail.len();
        Span { start: start as u32, end: (start + len) as u32, quoted }
    }
}

/// The place of the first quote that is not doubled.
fn closing_quote(text: &str) -> Option<usize> {
    let mut from = 0;
    loop {
        let place = from + text[from..].find('"')?;
        if !text[place + 1..].starts_with('"') {
            return Some(place);
        }
        from = place + 2;
    }
}

fn is_break(character: char) -> bool {
    matches!(character, '\r' | '\n')
}

pub fn line_breaks(text: &str) -> usize {
    text.matches(is_break).count() - text.matches("\r\n").count()
}
