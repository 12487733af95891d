//! A table that is read in batches, as often as needed, so that its length costs no memory.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Decoder, DecoderResult, Encoding};
use zeroize::Zeroizing;

use super::header::{Header, MAX_HEADER_LINE, SAMPLE_ROWS};
use super::number::{Marks, Notation};
use super::split::line_breaks;
use super::table::Form;
use super::{ENCODING_FIX, MAX_TEXT_BYTES, Reading, Table, invalid_bytes};
use crate::io::Io;

const BLOCK_BYTES: usize = 1 << 12;
const BATCH_BYTES: usize = 1 << 18;
/// A header ends within this much text.
const MAX_TOP_BYTES: usize = 16 << 20;
const MAX_ROW_BYTES: usize = 128 << 20;
/// A note lists this many lines.
const LISTED_LINES: usize = 5;

enum Source {
    File(PathBuf),
    /// What can be read only once, such as a pipe.
    Memory(Zeroizing<Vec<u8>>),
}

/// A table with a header and any number of rows. All of them have been checked against the header.
pub struct TableStream {
    source: Source,
    form: Form,
    header: Rc<Header>,
    /// Where the rows start in the text.
    first_byte: usize,
    first_line: usize,
    rows: usize,
    marks: Marks,
    notation: Notation,
    /// The first few lines that have only separators.
    hollow_lines: Vec<u32>,
}

impl TableStream {
    pub(super) fn open(io: &mut Io, path: &Path, reading: &Reading, needed: &[&str]) -> Result<Self> {
        let file = path.display().to_string();
        io.protect(path)?;
        let source =
            if path.is_file() { Source::File(path.into()) } else { Source::Memory(io.read(path, MAX_TEXT_BYTES)?) };

        let mut top = Decoding::new(&file, &source, reading.encoding)?;
        while !top.ended && top.text.len() < MAX_TOP_BYTES && line_breaks(&top.text) <= MAX_HEADER_LINE + SAMPLE_ROWS {
            top.fill(2 * top.text.len() + 1)?;
        }
        let (header, below) = Header::find(&file, &top.text, needed)?;
        ensure!(top.ended || !below.is_done(), "{file}: the header is over the limit of {} MiB", MAX_TOP_BYTES >> 20);
        let (separator, first_byte, first_line) = (below.separator, below.offset(), below.line);
        drop(top);

        let mut stream = Self::new(source, file, reading, separator, header);
        stream.first_byte = first_byte;
        stream.first_line = first_line;
        stream.survey(io)?;
        Ok(stream)
    }

    pub(super) fn typed(
        io: &mut Io,
        option: &str,
        reading: &Reading,
        names: &[String],
        cells: &[String],
    ) -> Result<Self> {
        ensure!(cells.len() == names.len(), "{option}: it has {} cells, for {} columns", cells.len(), names.len());
        let quoted: Vec<_> = cells.iter().map(|cell| format!("\"{}\"", cell.replace('"', "\"\""))).collect();
        let source = Source::Memory(quoted.join(",").into_bytes().into());
        let reading = Reading { encoding: encoding_rs::UTF_8, ..reading.clone() };
        let mut stream = Self::new(source, option.into(), &reading, Some(','), Header::new(0, names.to_vec()));
        stream.survey(io)?;
        Ok(stream)
    }

    fn new(source: Source, file: String, reading: &Reading, separator: Option<char>, header: Header) -> Self {
        let header = Rc::new(header);
        let form = Form { file, reading: reading.clone(), separator, header: Some(header.clone()) };
        let marks = Marks::default();
        let notation = form.notation(marks, marks);
        Self { source, form, header, first_byte: 0, first_line: 1, rows: 0, marks, notation, hollow_lines: Vec::new() }
    }

    /// Reads the table once, to count and check its rows and to see its decimal mark.
    fn survey(&mut self, io: &mut Io) -> Result<()> {
        let mut marks = Marks::default();
        let mut hollow_lines = Vec::new();
        let mut left_out = Vec::new();
        self.rows = self.each_while(|batch| {
            marks = marks.with(batch.marks());
            hollow_lines.extend(batch.hollow_lines().iter().take(LISTED_LINES + 1 - hollow_lines.len()));
            let remarks = batch.left_out();
            if remarks.len() > left_out.len() {
                left_out = remarks;
            }
            Ok(true)
        })?;
        left_out.into_iter().for_each(|note| io.note(note));
        self.marks = marks;
        self.notation = self.form.notation(marks, marks);
        self.hollow_lines = hollow_lines;
        Ok(())
    }

    /// Gives each table whose numbers show no decimal mark the one that the others show.
    pub fn share_decimal_mark<'s>(tables: impl IntoIterator<Item = &'s mut Self>) {
        let tables: Vec<_> = tables.into_iter().collect();
        let run = tables.iter().fold(Marks::default(), |run, table| run.with(table.marks));
        for table in tables {
            table.notation = table.form.notation(table.marks, run);
        }
    }

    /// Gives `take` all rows in order, a batch at a time.
    pub fn each(&self, mut take: impl FnMut(&Table) -> Result<()>) -> Result<()> {
        let rows = self.each_while(|batch| take(batch).map(|()| true))?;
        ensure!(rows == self.rows, "{}: the file changed while it was read", self.file());
        Ok(())
    }

    /// The same, for as long as `take` asks for more. Returns the number of rows that it got.
    pub fn each_while(&self, mut take: impl FnMut(&Table) -> Result<bool>) -> Result<usize> {
        let file = self.file();
        let mut rest = Decoding::new(file, &self.source, self.form.reading.encoding)?;
        rest.fill(self.first_byte)?;
        ensure!(rest.text.is_char_boundary(self.first_byte), "{file}: the file changed while it was read");
        rest.text.drain(..self.first_byte);
        rest.line = self.first_line;

        let mut rows = 0;
        let mut wanted = BATCH_BYTES;
        loop {
            rest.fill(wanted)?;
            let text = std::mem::take(&mut rest.text);
            let (batch, next_line) = Table::batch(&self.form, self.notation, text, rest.line, rest.ended)?;
            rows += batch.rows().len();
            if !take(&batch)? || rest.ended {
                return Ok(rows);
            }
            wanted = if next_line == rest.line { 2 * wanted } else { BATCH_BYTES };
            ensure!(
                wanted <= MAX_ROW_BYTES,
                "{file}, line {next_line}: the row is over the limit of {} MiB, or opens a quote that is never closed",
                MAX_ROW_BYTES >> 20
            );
            rest.line = next_line;
            rest.text = batch.unread().to_owned().into();
        }
    }

    pub fn file(&self) -> &str {
        &self.form.file
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// For a table to predict: it needs rows, and its answers no longer line up with its lines if some are left out.
    pub fn expect_questions(&self, io: &mut Io) -> Result<()> {
        let file = self.file();
        ensure!(self.rows > 0, "{file}: the file has no rows of data");
        let lines: Vec<_> = self.hollow_lines.iter().take(LISTED_LINES).map(|line| format!("line {line}")).collect();
        if !lines.is_empty() {
            let lines = lines.join(", ") + if self.hollow_lines.len() > LISTED_LINES { " and more" } else { "" };
            io.note(format!("{file}, {lines}: a row of only separators gets no answer, so later answers move up"));
        }
        Ok(())
    }
}

/// A source's text, as far as it has been decoded and not yet taken.
struct Decoding<'s> {
    file: &'s str,
    bytes: Box<dyn Read + 's>,
    decoder: Decoder,
    text: Zeroizing<String>,
    /// The line on which `text` starts.
    line: usize,
    ended: bool,
}

impl<'s> Decoding<'s> {
    fn new(file: &'s str, source: &'s Source, encoding: &'static Encoding) -> Result<Self> {
        let bytes: Box<dyn Read> = match source {
            Source::File(path) => {
                // Some systems open /dev/stdin where its last reader left off.
                let rewound = File::open(path).and_then(|mut opened| opened.rewind().map(|()| opened));
                Box::new(rewound.with_context(|| file.to_owned())?)
            }
            Source::Memory(bytes) => Box::new(&bytes[..]),
        };
        Ok(Self { file, bytes, decoder: encoding.new_decoder(), text: Zeroizing::default(), line: 1, ended: false })
    }

    /// Decodes until the text has `len` bytes or the source ends.
    fn fill(&mut self, len: usize) -> Result<()> {
        let mut block = Zeroizing::new([0; BLOCK_BYTES]);
        let mut decoded = Zeroizing::new(String::new());
        while !self.ended && self.text.len() < len {
            let count = self.bytes.read(&mut *block).with_context(|| self.file.to_owned())?;
            self.ended = count == 0;
            let room = self.decoder.max_utf8_buffer_length_without_replacement(count).expect("a block is short");
            if self.text.capacity() - self.text.len() < room {
                // A string that grows by itself frees its old memory unwiped.
                let mut larger = String::with_capacity(len + room);
                larger.push_str(&self.text);
                self.text = larger.into();
            }
            if decoded.capacity() < room {
                decoded = String::with_capacity(room).into();
            }
            decoded.clear();
            let (result, _) =
                self.decoder.decode_to_string_without_replacement(&block[..count], &mut decoded, self.ended);
            self.text.push_str(&decoded);
            if result != DecoderResult::InputEmpty {
                let line = self.line + line_breaks(&self.text);
                bail!(invalid_bytes(self.file, line, self.decoder.encoding(), ENCODING_FIX));
            }
        }
        Ok(())
    }
}
