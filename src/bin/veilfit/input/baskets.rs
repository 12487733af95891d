//! Files with one basket a line. No header tells what separates the items, so the whole file must.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};

use super::split::Splitter;
use super::{Cell, Reading, Table, composed};
use crate::io::{Io, is_unprintable};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Separator {
    Comma,
    Semicolon,
    Tab,
    Bar,
    /// Any run of spaces and tabs
    Space,
}

impl Separator {
    /// Those that an item's name seldom holds.
    const MARKS: [Self; 4] = [Self::Comma, Self::Semicolon, Self::Tab, Self::Bar];

    fn character(self) -> char {
        match self {
            Self::Comma => ',',
            Self::Semicolon => ';',
            Self::Tab => '\t',
            Self::Bar => '|',
            Self::Space => ' ',
        }
    }

    /// The first line on which this separator leaves one of `rivals` in an item without quotes, and that rival.
    fn first_doubt(self, text: &str, rivals: &[Self]) -> Result<Option<(usize, char)>> {
        let (mut splitter, rivals) =
            (Splitter::new(text, Some(self.character())), rivals.iter().map(|r| r.character()));
        while !splitter.is_done() {
            let line = splitter.line;
            let cells = splitter.row().with_context(|| format!("line {line}"))?;
            for cell in cells.iter().filter(|cell| !cell.quoted).map(|cell| cell.of(text)) {
                if let Some(rival) = rivals.clone().find(|&rival| cell.contains(rival)) {
                    return Ok(Some((line, rival)));
                }
            }
        }
        Ok(None)
    }

    /// The separator that the file's ending names, or else the first that leaves no other inside an item.
    fn of(path: &Path, text: &str) -> Result<Self> {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        let (choices, rivals) = match ending.to_str() {
            Some("tsv") if text.contains('\t') => return Ok(Self::Tab),
            Some("dat") => (&[Self::Space][..], &[Self::Comma, Self::Semicolon, Self::Bar][..]),
            Some("csv" | "tsv") => (&Self::MARKS[..], &Self::MARKS[..]),
            _ if text.contains(Self::MARKS.map(Self::character)) => (&Self::MARKS[..], &Self::MARKS[..]),
            _ => (&[Self::Comma][..], &[Self::Space][..]),
        };
        if let Some(&fit) = choices.iter().find(|choice| matches!(choice.first_doubt(text, rivals), Ok(None))) {
            return Ok(fit);
        }
        let likeliest = choices.iter().rev().max_by_key(|choice| text.matches(choice.character()).count());
        let (line, rival) = likeliest.unwrap_or(&choices[0]).first_doubt(text, rivals)?.expect("no choice fitted");
        bail!("line {line}: {rival:?} could separate items or be part of one; give --separator")
    }
}

#[derive(Args)]
pub struct BasketFormat {
    /// What separates items [default: space in .dat, and otherwise what the file shows]
    #[arg(long, value_name = "MARK")]
    separator: Option<Separator>,
    /// Leave out the first row of each file
    #[arg(long)]
    header: bool,
    #[command(flatten)]
    reading: Reading,
}

pub struct BasketFile {
    table: Table,
    separator: Separator,
    /// The rows above the first basket.
    skipped: usize,
}

impl BasketFormat {
    pub fn read(&self, io: &mut Io, path: &Path) -> Result<BasketFile> {
        let (text, name) = (self.reading.text(io, path)?, path.display());
        // Spreadsheets take a first line such as sep=; as a hint.
        let first_line = text.split(['\r', '\n']).next();
        let hint = Separator::MARKS.into_iter().find(|mark| first_line == Some(&format!("sep={}", mark.character())));
        let separator = self.separator.or(hint).map_or_else(|| Separator::of(path, &text), Ok);
        let separator = separator.map_err(|doubt| anyhow::anyhow!("{name}, {doubt:#}"))?;
        let table = Table::without_header(path, text, &self.reading, Some(separator.character()))?;
        let file = BasketFile { table, separator, skipped: usize::from(hint.is_some()) + usize::from(self.header) };
        ensure!(file.table.rows().len() > file.skipped, "{name}: the file has no baskets");

        let is_flag = |cell: Cell| ["", "0", "1", "true", "false"].contains(&&*cell.text().to_lowercase());
        let has_names = file.table.rows().take(1).flatten().any(|cell| !is_flag(cell));
        let is_wide = file.table.rows().nth(1).is_some_and(|row| row.len() > 2);
        let is_grid = has_names && is_wide && file.table.rows().skip(1).flatten().all(is_flag);
        ensure!(!is_grid, "{name}: this is a table with a column for each item; write each basket's items on a line");
        if let Some(cell) = file.table.rows().flatten().find(|cell| cell.is_missing() && !cell.text().is_empty()) {
            io.note(format!("{}: {:?} stands for no item; --missing= makes it one", cell.line(), cell.text()));
        }
        Ok(file)
    }
}

impl BasketFile {
    pub fn name(&self) -> &str {
        self.table.file()
    }

    /// Gives `take` each basket's items. An error gets the basket's place.
    pub fn each(&self, mut take: impl FnMut(Vec<String>) -> Result<()>) -> Result<()> {
        for row in self.table.rows().skip(self.skipped) {
            let cells: Vec<_> = row.collect();
            let texts: Vec<_> = cells.iter().filter(|cell| !cell.is_missing()).map(|cell| cell.text()).collect();
            let words = texts.iter().flat_map(|text| text.split(|c| c == '\t' && self.separator == Separator::Space));
            let items: Vec<_> = words.map(item_name).filter(|item| !item.is_empty()).collect();
            let checked = || {
                let printable = !items.iter().any(|item| item.contains(is_unprintable));
                ensure!(printable, "an item cannot hold a line break, a tab or another control character");
                take(items)
            };
            checked().with_context(|| cells[0].line())?;
        }
        Ok(())
    }
}

/// An item from a file or a schema, in the form in which it is compared and printed.
pub fn item_name(text: &str) -> String {
    composed(&text.trim().replace(['\u{a0}', '\u{202f}'], " "))
}
