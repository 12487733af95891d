//! Tables, as the three table learners take them: a public schema, and rows checked against it.
//!
//! A number is kept exactly, as a whole number of its column's steps: with two decimals, 1.5 is 150.

mod column;
mod json;
mod rows;
mod schema;
mod survey;

pub use column::{Column, ColumnKind, MAX_CATEGORIES, MAX_COLUMN_DIGITS};
pub use rows::{Cell, Rows};
pub use schema::{MAX_COLUMNS, MAX_LABELS, TableSchema};
pub use survey::NumberSurvey;

use crate::base::{Result, ensure};

const MAX_NAME_BYTES: usize = 1024;

/// Checks the name of a column, a category or a label. Cells are trimmed, so a name must be too.
fn expect_name(what: &str, name: &str) -> Result<()> {
    ensure!(!name.is_empty(), InvalidArgument, "{what} is empty");
    ensure!(name.len() <= MAX_NAME_BYTES, InvalidArgument, "{what} is longer than {MAX_NAME_BYTES} bytes");
    ensure!(name.trim() == name, InvalidArgument, "{what} starts or ends with a space: {name:?}");
    ensure!(!name.contains('\0'), InvalidArgument, "{what} holds a NUL character: {name:?}");
    Ok(())
}
