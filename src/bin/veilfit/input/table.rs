//! Text as rows of cells, each of which knows where it came from.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use zeroize::Zeroizing;

use super::header::Header;
use super::number::{Amount, Marks, Notation, is_number};
use super::split::{OpenQuote, Span, Splitter};
use super::{Reading, composed};

const MAX_CELLS: usize = 1 << 26;

/// What all the rows of a file have in common.
#[derive(Clone)]
pub(super) struct Form {
    pub file: String,
    pub reading: Reading,
    pub separator: Option<char>,
    pub header: Option<Rc<Header>>,
}

impl Form {
    /// From the marks that this file shows, and those that all files of the run show.
    pub fn notation(&self, own: Marks, run: Marks) -> Notation {
        self.reading.decimal_mark.map_or_else(|| Notation::shown_by(own, run, self.separator), Notation::stated)
    }

    /// Gives `take` the line and the cells of each row that is not blank. A row of only separators has no cells.
    /// Unless the text has `ended`, the splitter stops before a row that more text could go on with.
    fn each_row<'t>(
        &self,
        text: &'t str,
        splitter: &mut Splitter<'t>,
        ended: bool,
        mut take: impl FnMut(u32, Vec<Span>) -> Result<()>,
    ) -> Result<()> {
        while !splitter.is_done() {
            let line = splitter.line as u32;
            let place = || format!("{}, line {line}", self.file);
            let mut next = splitter.clone();
            let row = next.row();
            if !ended && row.as_ref().map_or_else(|error| error.is::<OpenQuote>(), |_| next.is_done()) {
                break;
            }
            *splitter = next;
            let mut row = row.with_context(place)?;
            // Where a line is one cell, "" is how an empty cell differs from an empty row.
            if !row.iter().all(|cell| cell.of(text).is_empty()) || self.separator.is_none() && row[0].quoted {
                self.header.as_ref().map(|header| header.fit(text, &mut row)).transpose().with_context(place)?;
                take(line, row)?;
            } else if row.len() > 1 {
                take(line, Vec::new())?;
            }
        }
        Ok(())
    }
}

/// A whole file of at least one row, or a batch of a [`super::TableStream`]. Empty rows are left out.
pub struct Table {
    form: Form,
    text: Zeroizing<String>,
    /// The bytes of the text that its rows take up.
    read: usize,
    cells: Vec<Span>,
    rows: Vec<Row>,
    hollow_lines: Vec<u32>,
    notation: OnceCell<Notation>,
}

struct Row {
    line: u32,
    cells: std::ops::Range<u32>,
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
        let form = Form { file, reading: reading.clone(), separator: below.separator, header: Some(header.into()) };
        let (start, line) = (below.offset(), below.line);
        Self::whole(form, text, start, line)
    }

    pub(super) fn without_header(
        path: &Path,
        text: Zeroizing<String>,
        reading: &Reading,
        separator: Option<char>,
    ) -> Result<Self> {
        let form = Form { file: path.display().to_string(), reading: reading.clone(), separator, header: None };
        Self::whole(form, text, 0, 1)
    }

    /// It counts before it keeps anything, since cells can take twelve times the memory of their text.
    fn whole(form: Form, text: Zeroizing<String>, start: usize, line: usize) -> Result<Self> {
        let file = &form.file;
        let most = form.reading.max_rows.unwrap_or(MAX_CELLS);
        let mut cell_count = 0;
        let mut row_count = 0;
        form.each_row(&text, &mut Splitter::starting_at(&text, start, line, form.separator), true, |_, row| {
            cell_count += row.len();
            row_count += usize::from(!row.is_empty());
            ensure!(cell_count <= MAX_CELLS, "{file}: a file has at most {MAX_CELLS} cells");
            ensure!(row_count <= most, "{file}: its rows are over the limit of {most}");
            Ok(())
        })?;
        ensure!(row_count > 0, "{file}: the file has no rows of data");
        let mut table = Self::new(form, text);
        table.cells.reserve_exact(cell_count);
        table.rows.reserve_exact(row_count);
        table.split(start, line, true)?;
        Ok(table)
    }

    /// The whole rows in a stretch of a file's text that starts at `line`, and the line after them.
    pub(super) fn batch(
        form: &Form,
        notation: Notation,
        text: Zeroizing<String>,
        line: usize,
        ended: bool,
    ) -> Result<(Self, usize)> {
        let mut table = Self { notation: notation.into(), ..Self::new(form.clone(), text) };
        let next_line = table.split(0, line, ended)?;
        Ok((table, next_line))
    }

    fn new(form: Form, text: Zeroizing<String>) -> Self {
        let notation = OnceCell::new();
        Self { form, text, read: 0, cells: Vec::new(), rows: Vec::new(), hollow_lines: Vec::new(), notation }
    }

    /// Takes in the rows from this byte and line on, and returns the line after them.
    fn split(&mut self, start: usize, line: usize, ended: bool) -> Result<usize> {
        let mut splitter = Splitter::starting_at(&self.text, start, line, self.form.separator);
        self.form.each_row(&self.text, &mut splitter, ended, |line, row| {
            let first = self.cells.len() as u32;
            match row.len() as u32 {
                0 => self.hollow_lines.push(line),
                len => self.rows.push(Row { line, cells: first..first + len }),
            }
            self.cells.extend(row);
            Ok(())
        })?;
        self.read = splitter.offset();
        Ok(splitter.line)
    }

    /// The text after a batch's rows.
    pub(super) fn unread(&self) -> &str {
        &self.text[self.read..]
    }

    /// The lines that have only separators.
    pub(super) fn hollow_lines(&self) -> &[u32] {
        &self.hollow_lines
    }

    /// Remarks on the parts of the file that are in no named column.
    pub(super) fn left_out(&self) -> Vec<String> {
        let Some(Header { line, names, .. }) = self.form.header.as_deref() else { return Vec::new() };
        let file = self.file();
        let title = (*line > 1).then(|| format!("{file}: line {line} is the header; all above it is left out"));
        let unnamed = self.rows().flatten().find(|cell| names[cell.column].is_empty() && !cell.text().is_empty());
        let unnamed = unnamed
            .map(|cell| format!("{file}: columns without a name, such as column {}, are left out", cell.column + 1));
        title.into_iter().chain(unnamed).collect()
    }

    pub fn file(&self) -> &str {
        &self.form.file
    }

    /// Each row's cell in the column of this name.
    pub fn column(&self, name: &str) -> Result<impl ExactSizeIterator<Item = Cell<'_>> + use<'_>> {
        let header = self.form.header.as_ref().with_context(|| format!("{}: the file has no header", self.file()))?;
        let column = header.expect(self.file(), name)?;
        Ok(self.rows.iter().map(move |row| Cell { table: self, row, column }))
    }

    /// Each row's cells.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = impl ExactSizeIterator<Item = Cell<'_>>> {
        self.rows.iter().map(move |row| (0..row.cells.len()).map(move |column| Cell { table: self, row, column }))
    }

    /// The library's error about a batch made from `cells`, under the place of the cell at fault or else the file.
    pub fn blame<'t>(&self, mut cells: impl Iterator<Item = Cell<'t>>, error: veilfit::Error) -> anyhow::Error {
        let place = error.index().and_then(|index| cells.nth(index)).map_or_else(|| self.file().into(), Cell::place);
        anyhow::Error::new(error).context(place)
    }

    pub(super) fn marks(&self) -> Marks {
        Marks::shown_by(self.cells.iter().map(|cell| cell.of(&self.text)))
    }

    fn notation(&self) -> Notation {
        *self.notation.get_or_init(|| self.form.notation(self.marks(), Marks::default()))
    }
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
        let column = self.table.form.header.as_ref().map(|header| format!(", column {:?}", header.names[self.column]));
        self.line() + &column.unwrap_or_default()
    }

    /// The file and line alone.
    pub fn line(self) -> String {
        format!("{}, line {}", self.table.file(), self.row.line)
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
        (!self.is_missing()).then(|| self.plain(&self.text())).transpose()
    }

    /// The number in plain form and its unit, if the cell has both, as `12.5%` does.
    pub fn amount(self) -> Result<Option<Amount>> {
        let plain = |amount: Amount| Ok(Amount { number: self.plain(&amount.number)?, ..amount });
        Amount::of(&self.text()).map(plain).transpose()
    }

    fn plain(self, number: &str) -> Result<String> {
        self.table.notation().plain(number).with_context(|| self.place())
    }

    /// Whether it is written as a number, under either decimal mark.
    pub fn is_number(self) -> bool {
        is_number(&self.text())
    }

    /// Whether it has only dashes, as spreadsheets write for nothing or for zero.
    pub fn is_dash(self) -> bool {
        let text = self.text();
        !text.is_empty() && text.chars().all(|character| matches!(character, '-' | '–' | '—' | '−'))
    }

    pub fn is_missing(self) -> bool {
        let text = self.text();
        text.is_empty() || self.table.form.reading.missing.iter().any(|word| *word == text)
    }
}
