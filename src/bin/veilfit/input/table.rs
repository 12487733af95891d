//! A file as rows of cells, each of which knows where it came from.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use zeroize::Zeroizing;

use super::number::{Notation, is_number};
use super::split::{Span, Splitter};
use super::{Reading, composed};

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// A header is looked for this far down.
const MAX_HEADER_LINE: usize = 100;
const MAX_CELLS: usize = 1 << 26;

/// At least one row. Empty rows are left out.
pub struct Table {
    file: String,
    text: Zeroizing<String>,
    reading: Reading,
    separator: Option<char>,
    header: Option<Header>,
    cells: Vec<Span>,
    rows: Vec<Row>,
    notation: OnceCell<Notation>,
}

struct Header {
    line: usize,
    /// As written. A column without a name has an empty one.
    names: Vec<String>,
    /// The place of each named column, under its [`folded`] name.
    places: HashMap<String, usize>,
}

struct Row {
    line: u32,
    cells: std::ops::Range<u32>,
}

/// What is left of a column's name when case, and the choice of a space or `_`, make no difference.
pub fn folded(name: &str) -> String {
    composed(name.trim()).to_lowercase().replace([' ', '\u{a0}'], "_")
}

impl Header {
    /// The first row that has the needed names, and a splitter for the rows below it.
    fn find<'t>(file: &str, text: &'t str, needed: &[&str]) -> Result<(Self, Splitter<'t>)> {
        ensure!(!text.trim().is_empty(), "{file}: the file is empty");
        let mut lines = std::iter::successors(Some(Splitter::new(text, None)), Splitter::next_line)
            .take(MAX_HEADER_LINE)
            .filter(|start| !start.is_at_blank_line())
            .map(|start| Self::at(text, &start, needed));
        let Some((mut header, mut below)) = lines.find_map(|found| found) else {
            let names = needed.iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(" and ");
            bail!("{file}: there is no header that names {names} in the first {MAX_HEADER_LINE} lines");
        };
        // A title may be a column's name, such as "Text".
        if header.names.len() == 1 {
            let wider = lines.next().flatten().filter(|(next, _)| next.places.len() > 1);
            (header, below) = wider.unwrap_or((header, below));
        }
        for (place, name) in header.names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            ensure!(
                header.places[&folded(name)] == place,
                "{file}, line {}: two columns are named {name:?}",
                header.line
            );
        }
        Ok((header, below))
    }

    /// The row at `start`, if it has the needed names under one of the separators.
    fn at<'t>(text: &'t str, start: &Splitter<'t>, needed: &[&str]) -> Option<(Self, Splitter<'t>)> {
        SEPARATORS.into_iter().find_map(|separator| {
            let mut below = start.clone();
            below.separator = Some(separator);
            let names: Vec<_> = below.row().ok()?.iter().map(|cell| cell.of(text).into_owned()).collect();
            let named = names.iter().enumerate().filter(|(_, name)| !name.is_empty());
            let places: HashMap<_, _> = named.map(|(place, name)| (folded(name), place)).collect();
            below.separator.take_if(|_| names.len() == 1);
            let complete = needed.iter().all(|name| places.contains_key(&folded(name)));
            complete.then_some((Self { line: start.line, names, places }, below))
        })
    }

    /// Gives a row a cell for each column. It may lack unnamed columns at the end, or have empty cells past it.
    fn fit(&self, text: &str, row: &mut Vec<Span>) -> Result<()> {
        let (cells, columns) = (row.len(), self.names.len());
        ensure!(
            row.iter().skip(columns).all(|cell| cell.of(text).is_empty()),
            "the row has {cells} cells, and the header {columns}; a cell that holds the separator needs quotes"
        );
        let complete = self.names.iter().skip(cells).all(String::is_empty);
        ensure!(complete, "the row has only {cells} of the header's {columns} cells");
        row.resize(columns, Span::default());
        let repeats = columns > 1 && row.iter().zip(&self.names).all(|(cell, name)| cell.of(text) == *name);
        ensure!(!repeats, "the row repeats the header");
        Ok(())
    }
}

impl Table {
    pub(super) fn with_header(
        path: &Path,
        text: Zeroizing<String>,
        reading: &Reading,
        needed: &[&str],
    ) -> Result<Self> {
        let file = path.display().to_string();
        let (header, below) = Header::find(&file, &text, needed)?;
        let (separator, (cells, rows)) = (below.separator, rows(&file, &text, below, Some(&header), reading)?);
        let (reading, notation) = (reading.clone(), OnceCell::new());
        Ok(Self { file, text, reading, separator, header: Some(header), cells, rows, notation })
    }

    pub(super) fn without_header(
        path: &Path,
        text: Zeroizing<String>,
        reading: &Reading,
        separator: Option<char>,
    ) -> Result<Self> {
        let file = path.display().to_string();
        let (cells, rows) = rows(&file, &text, Splitter::new(&text, separator), None, reading)?;
        let (reading, notation) = (reading.clone(), OnceCell::new());
        Ok(Self { file, text, reading, separator, header: None, cells, rows, notation })
    }

    pub(super) fn typed(option: &str, reading: &Reading, names: &[String], cells: &[String]) -> Result<Self> {
        ensure!(cells.len() == names.len(), "{option}: it has {} cells, for {} columns", cells.len(), names.len());
        let quoted: Vec<_> = cells.iter().map(|cell| format!("\"{}\"", cell.replace('"', "\"\""))).collect();
        let table = Self::without_header(Path::new(option), quoted.join(",").into(), reading, Some(','))?;
        let places = names.iter().map(|name| folded(name)).zip(0..).collect();
        Ok(Self { header: Some(Header { line: 0, names: names.to_vec(), places }), ..table })
    }

    /// Remarks on the parts of the file that are in no named column.
    pub(super) fn left_out(&self) -> Vec<String> {
        let Some(Header { line, names, .. }) = &self.header else { return Vec::new() };
        let title = (*line > 1).then(|| format!("{}: line {line} is the header; all above it is left out", self.file));
        let unnamed = (0..names.len())
            .find(|&place| names[place].is_empty() && self.cells_at(place).any(|cell| !cell.text().is_empty()))
            .map(|place| format!("{}: columns without a name, such as column {}, are left out", self.file, place + 1));
        title.into_iter().chain(unnamed).collect()
    }

    pub fn file(&self) -> &str {
        &self.file
    }

    /// The named columns, in order. Each name is in the form that is the same in all files that have the column.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.header.iter().flat_map(|header| &header.names).filter(|name| !name.is_empty()).map(|name| folded(name))
    }

    /// Each row's cell in the column of this name.
    pub fn column(&self, name: &str) -> Result<impl ExactSizeIterator<Item = Cell<'_>> + use<'_>> {
        let place = self.header.as_ref().and_then(|header| header.places.get(&folded(name)));
        let absent = || format!("{}: there is no column {name:?} among {:?}", self.file, Vec::from_iter(self.names()));
        Ok(self.cells_at(*place.with_context(absent)?))
    }

    /// Each row's cells.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = impl ExactSizeIterator<Item = Cell<'_>>> {
        self.rows.iter().map(move |row| (0..row.cells.len()).map(move |column| Cell { table: self, row, column }))
    }

    /// The library's error about a batch made from `cells`, under the place of the cell at fault or else the file.
    pub fn blame<'t>(&self, mut cells: impl Iterator<Item = Cell<'t>>, error: veilfit::Error) -> anyhow::Error {
        let place = error.index().and_then(|index| cells.nth(index)).map_or_else(|| self.file.clone(), Cell::place);
        anyhow::Error::new(error).context(place)
    }

    fn cells_at(&self, column: usize) -> impl ExactSizeIterator<Item = Cell<'_>> {
        self.rows.iter().map(move |row| Cell { table: self, row, column })
    }

    fn notation(&self) -> Notation {
        let shown = || Notation::shown_by(self.cells.iter().map(|cell| cell.of(&self.text)), self.separator);
        *self.notation.get_or_init(|| self.reading.decimal_mark.map_or_else(shown, Notation::stated))
    }
}

/// It counts before it keeps anything, since cells can take twelve times the memory of their text.
fn rows(
    file: &str,
    text: &str,
    splitter: Splitter,
    header: Option<&Header>,
    reading: &Reading,
) -> Result<(Vec<Span>, Vec<Row>)> {
    let (mut cell_count, mut row_count, most) = (0, 0, reading.max_rows.unwrap_or(MAX_CELLS));
    each_row(file, text, splitter.clone(), header, |_, row| {
        (cell_count, row_count) = (cell_count + row.len(), row_count + 1);
        ensure!(cell_count <= MAX_CELLS, "{file}: a file has at most {MAX_CELLS} cells");
        ensure!(row_count <= most, "{file}: its rows are over the limit of {most}");
        Ok(())
    })?;
    ensure!(row_count > 0, "{file}: the file has no rows of data");
    let (mut cells, mut rows) = (Vec::with_capacity(cell_count), Vec::with_capacity(row_count));
    each_row(file, text, splitter, header, |line, row| {
        rows.push(Row { line, cells: cells.len() as u32..(cells.len() + row.len()) as u32 });
        cells.extend(row);
        Ok(())
    })?;
    Ok((cells, rows))
}

/// Gives `take` the line and the cells of each row that is not empty.
fn each_row(
    file: &str,
    text: &str,
    mut splitter: Splitter,
    header: Option<&Header>,
    mut take: impl FnMut(u32, Vec<Span>) -> Result<()>,
) -> Result<()> {
    while !splitter.is_done() {
        let line = splitter.line as u32;
        let place = || format!("{file}, line {line}");
        let mut row = splitter.row().with_context(place)?;
        // Where a line is one cell, "" is how an empty cell differs from an empty row.
        if row.iter().all(|cell| cell.of(text).is_empty()) && !(splitter.separator.is_none() && row[0].quoted) {
            continue;
        }
        header.map(|header| header.fit(text, &mut row)).transpose().with_context(place)?;
        take(line, row)?;
    }
    Ok(())
}

#[derive(Clone, Copy)]
pub struct Cell<'t> {
    table: &'t Table,
    row: &'t Row,
    column: usize,
}

impl<'t> Cell<'t> {
    /// The file, line and column, to put before an error.
    pub fn place(self) -> String {
        let column = self.table.header.as_ref().map(|header| format!(", column {:?}", header.names[self.column]));
        self.line() + &column.unwrap_or_default()
    }

    /// The file and line alone.
    pub fn line(self) -> String {
        format!("{}, line {}", self.table.file, self.row.line)
    }

    /// As written, but for padding and quoting.
    pub fn text(self) -> Cow<'t, str> {
        self.table.cells[self.row.cells.start as usize + self.column].of(&self.table.text)
    }

    /// A label or a category, unless the cell is empty or says so with a word such as NA.
    pub fn value(self) -> Option<String> {
        (!self.is_missing()).then(|| composed(&self.text()))
    }

    /// A number in plain form, such as `-1234.5`, unless the cell is empty or says so. An error names the place.
    pub fn number(self) -> Result<Option<String>> {
        (!self.is_missing())
            .then(|| self.table.notation().plain(&self.text()))
            .transpose()
            .with_context(|| self.place())
    }

    /// Whether it is written as a number, under either decimal mark.
    pub fn is_number(self) -> bool {
        is_number(&self.text())
    }

    pub fn is_missing(self) -> bool {
        let text = self.text();
        text.is_empty() || self.table.reading.missing.iter().any(|word| *word == text)
    }
}
