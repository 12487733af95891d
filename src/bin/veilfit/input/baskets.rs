//! Files of baskets, in three layouts. A file may have no header to tell what separates its cells, so all of it must.

mod columns;
mod doubt;
mod file;
mod header;
mod pairs;

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::{Args, ValueEnum};

use super::split::Splitter;
use super::{Cell, Reading, Table, composed};
use crate::io::Io;
pub use file::BasketFile;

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

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Layout {
    /// One basket a line
    Baskets,
    /// A header of items, then a row of 0 and 1, true and false, or counts for each basket
    Columns,
    /// A header, then a row for each basket id and item, in any order
    Pairs,
}

#[derive(Args)]
pub struct BasketFormat {
    /// How the files hold their baskets [default: baskets, and a file that looks like another is refused]
    #[arg(long)]
    layout: Option<Layout>,
    /// The column of basket ids, in the layouts pairs and columns
    #[arg(long, value_name = "NAME")]
    basket: Option<String>,
    /// The column of items, in the layout pairs
    #[arg(long, value_name = "NAME")]
    item: Option<String>,
    /// Columns that are no items, in the layout columns
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    ignore: Vec<String>,
    /// What separates cells [default: space in .dat, and otherwise what the file shows]
    #[arg(long, value_name = "MARK")]
    separator: Option<Separator>,
    /// Leave out the first row of each file of one basket a line
    #[arg(long)]
    header: bool,
    #[command(flatten)]
    reading: Reading,
}

/// A row that is not empty. A word such as NA has become an empty cell.
struct Row {
    /// The file and the line.
    line: String,
    cells: Vec<String>,
}

impl Row {
    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    fn ends_filled(&self) -> bool {
        self.cells.last().is_some_and(|cell| !cell.is_empty())
    }
}

impl BasketFormat {
    pub fn read(&self, io: &mut Io, path: &Path) -> Result<BasketFile> {
        let layout = self.layout.unwrap_or(Layout::Baskets);
        ensure!(self.basket.is_none() || layout != Layout::Baskets, "--basket goes with --layout pairs or columns");
        ensure!(self.item.is_none() || layout == Layout::Pairs, "--item goes with --layout pairs");
        ensure!(self.ignore.is_empty() || layout == Layout::Columns, "--ignore goes with --layout columns");

        let name = path.display();
        let text = self.reading.text(io, path)?;
        // Spreadsheets take a first line such as sep=; as a hint.
        let first_line = text.split(['\r', '\n']).next();
        let hint = Separator::MARKS.into_iter().find(|mark| first_line == Some(&format!("sep={}", mark.character())));
        let separator = self.separator.or(hint).map_or_else(|| self.shown_separator(path, &text), Ok);
        let separator = separator.map_err(|doubt| anyhow!("{name}, {doubt:#}"))?;
        let table = Table::without_header(path, text, &self.reading, Some(separator.character()))?;
        let mut missing = None;
        let rows = table.rows().skip(usize::from(hint.is_some())).map(|cells| Ok(row(cells, separator, &mut missing)));

        let mut file = BasketFile::new(name.to_string())?;
        match layout {
            Layout::Baskets => self.read_lines(io, &mut file, rows)?,
            Layout::Columns => {
                columns::read(io, &mut file, rows, &Vec::from_iter(self.ignore.iter().chain(&self.basket)))?
            }
            Layout::Pairs => pairs::read(io, &mut file, rows, self.basket.as_deref(), self.item.as_deref())?,
        }
        ensure!(file.len() > 0, "{name}: the file has no baskets");
        missing.into_iter().for_each(|note| io.note(note));
        Ok(file)
    }

    /// Where the whole text leaves a doubt, a table's header can settle it.
    fn shown_separator(&self, path: &Path, text: &str) -> Result<Separator> {
        let header = text.split(['\r', '\n']).find(|line| line.contains(Separator::MARKS.map(Separator::character)));
        Separator::of(path, text).or_else(|doubt| match (self.layout, header) {
            (Some(Layout::Columns | Layout::Pairs), Some(header)) => Separator::of(path, header).map_err(|_| doubt),
            (None, _) => bail!("{doubt:#}, or --layout if the file is a table"),
            _ => Err(doubt),
        })
    }

    fn read_lines(
        &self,
        io: &mut Io,
        file: &mut BasketFile,
        mut rows: impl Iterator<Item = Result<Row>>,
    ) -> Result<()> {
        let name = file.name().to_owned();
        let mut sample = Vec::new();
        let mut cells = 0;
        while cells < doubt::SAMPLE_CELLS
            && let Some(row) = rows.next().transpose()?
        {
            cells += row.cells.len();
            sample.push(row);
        }
        ensure!(
            self.layout.is_some() || !doubt::could_be_table(&sample),
            "{name}: this looks like a table; give --layout columns if it has a column for each item, --layout pairs \
             if it has a row for each basket id and item, or --layout baskets if it has one basket a line"
        );
        for row in sample.into_iter().map(Ok).chain(rows).skip(usize::from(self.header)) {
            let Row { line, cells } = row?;
            let basket = file.start_basket()?;
            cells.iter().try_for_each(|cell| file.put(basket, cell, &line))?;
        }
        if file.len() > 5 && file.starts_apart() {
            io.note(format!("{name}: the first basket shares no item with another; if it is a header, give --header"));
        }
        Ok(())
    }
}

/// `missing` gets a note on the first word that stands for an empty cell.
fn row<'t>(cells: impl Iterator<Item = Cell<'t>>, separator: Separator, missing: &mut Option<String>) -> Row {
    let mut row = Row { line: String::new(), cells: Vec::new() };
    for cell in cells {
        if row.line.is_empty() {
            row.line = cell.line();
        }
        let text = cell.text();
        if cell.is_missing() && !text.is_empty() {
            missing
                .get_or_insert_with(|| format!("{}: {text:?} stands for no item; --missing= makes it one", row.line));
            row.cells.push(String::new());
        } else if separator == Separator::Space {
            row.cells.extend(text.split('\t').map(str::trim).filter(|word| !word.is_empty()).map(str::to_owned));
        } else {
            row.cells.push(text.into_owned());
        }
    }
    row
}

/// An item from a file or a schema, in the form in which it is printed.
pub fn item_name(text: &str) -> String {
    composed(&text.trim().replace(['\u{a0}', '\u{202f}'], " "))
}
