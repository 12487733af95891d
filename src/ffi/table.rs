//! Tables, as the table learners take them: columns, the schema, and rows checked against it.

use super::guard::counted_text;
use super::handle::{self, read_all};
use super::plaintexts::veilfit_range;
use super::prelude::*;
use crate::base::{Result, ensure, error};
use crate::{Column, ColumnKind, Rows, TableSchema};

/// A named column of numbers or of categories. Any of its cells may be empty.
///
/// Owned: free it with `veilfit_column_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_column;
handle!(veilfit_column: Column);

/// The public columns and labels of a table. A name is 1 to 1024 bytes, with no space at either end.
///
/// Owned: free it with `veilfit_table_schema_free`.
/// Threads: immutable, so any number may use it at once.
pub struct veilfit_table_schema;
handle!(veilfit_table_schema: TableSchema);

/// Rows to train on, each with a label, or rows to predict, without. They are wiped when freed.
///
/// An error about a row names it and the column, never the value. Its message counts rows from 1 and
/// `veilfit_error_index` from 0, both over all rows ever added, cleared ones included.
///
/// Owned: free it with `veilfit_rows_free`.
/// Threads: any number may read it at once; a call that changes it must have it alone.
pub struct veilfit_rows;
handle!(veilfit_rows: Rows);

/// A column of numbers, with up to 100 decimals. Counted in steps, its bounds must be below 2^63 in magnitude.
/// A double is rounded to the range's decimals. Text with more decimals is refused, unless `rounds` is set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_column_numeric(
    name: *const c_char,
    range: *const veilfit_range,
    rounds: bool,
    out: *mut *mut veilfit_column,
) -> *mut veilfit_error {
    give(out, || Column::numeric(text!(name), read!(range), rounds))
}

/// A copy of a numeric column in which a number outside the range counts as the nearer end of it, in any row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_column_clipping(
    column: *const veilfit_column,
    out: *mut *mut veilfit_column,
) -> *mut veilfit_error {
    give(out, || read!(column).clipping())
}

/// A column of 1 to 65,536 categories, which keep this order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_column_categorical(
    name: *const c_char,
    categories: *const *const c_char,
    count: usize,
    out: *mut *mut veilfit_column,
) -> *mut veilfit_error {
    give(out, || Column::categorical(text!(name), texts!(categories, count)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_column_free(column: *mut veilfit_column) {
    free(column)
}

/// Takes 1 to 65,536 columns and 1 to 4096 labels. It sorts the labels bytewise: a tie goes to the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_table_schema_new(
    columns: *const *const veilfit_column,
    column_count: usize,
    labels: *const *const c_char,
    label_count: usize,
    out: *mut *mut veilfit_table_schema,
) -> *mut veilfit_error {
    give(out, || {
        let columns = read_all(slice!(columns, column_count), "columns[i]")?;
        TableSchema::new(columns.iter().map(|column| Column::clone(column)).collect(), texts!(labels, label_count))
    })
}

/// Reads `len` bytes of JSON, such as
/// `{"labels": ["healthy", "ill"], "columns": [{"name": "temperature", "min": 30, "max": 45, "decimals": 1},
/// {"name": "cough", "categories": ["none", "dry", "wet"]}]}`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_table_schema_from_json(
    json: *const c_char,
    len: usize,
    out: *mut *mut veilfit_table_schema,
) -> *mut veilfit_error {
    give(out, || TableSchema::from_json(counted_text(json, len, "json")?))
}

/// One string: the JSON form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_table_schema_to_json(
    schema: *const veilfit_table_schema,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || Ok(vec![read!(schema).to_json()]))
}

/// The labels, sorted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_table_schema_labels(
    schema: *const veilfit_table_schema,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || Ok(read!(schema).labels().to_vec()))
}

/// The columns' names, in the order of a row's cells.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_table_schema_columns(
    schema: *const veilfit_table_schema,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || Ok(read!(schema).columns().iter().map(|column| column.name().to_owned()).collect::<Vec<_>>()))
}

/// The categories of the column at this position from 0. A numeric column has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_table_schema_categories(
    schema: *const veilfit_table_schema,
    column: usize,
    out: *mut *mut veilfit_strings,
) -> *mut veilfit_error {
    give(out, || match kind_of(read!(schema), column)? {
        ColumnKind::Categorical(categories) => Ok(categories.clone()),
        ColumnKind::Numeric(_) => Ok(Vec::new()),
    })
}

/// The range of the column at this position from 0, or NULL if it is categorical.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_table_schema_range(
    schema: *const veilfit_table_schema,
    column: usize,
    out: *mut *mut veilfit_range,
) -> *mut veilfit_error {
    answer(out, || match kind_of(read!(schema), column)? {
        ColumnKind::Numeric(range) => Ok(handle::new(range.clone())),
        ColumnKind::Categorical(_) => Ok(std::ptr::null_mut()),
    })
}

fn kind_of(schema: &TableSchema, column: usize) -> Result<&ColumnKind> {
    let found = schema.columns().get(column).map(Column::kind);
    found.ok_or_else(|| error!(InvalidArgument, "the schema has no column at position {column}"))
}

/// The saved form. Equal schemas have equal saved forms.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_table_schema_save(
    schema: *const veilfit_table_schema,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || Ok(read!(schema).to_bytes()))
}

/// Loads the saved form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_table_schema_load(
    bytes: *const u8,
    len: usize,
    out: *mut *mut veilfit_table_schema,
) -> *mut veilfit_error {
    give(out, || TableSchema::from_bytes(slice!(bytes, len)))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_table_schema_free(schema: *mut veilfit_table_schema) {
    free(schema)
}

/// No rows yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_rows_new(
    schema: *const veilfit_table_schema,
    out: *mut *mut veilfit_rows,
) -> *mut veilfit_error {
    give(out, || Ok(Rows::new(read!(schema))))
}

/// Adds rows of text: all of them, or none if one is refused. `cells` holds `count` cells, row after row, each
/// row in the schema's order. There is a label for each row, or none at all for rows to predict.
///
/// Space round a cell is ignored, and a blank cell is empty. A category that the schema lacks is refused in a
/// row with a label; in a row to predict it matches none of the schema's. Labels and categories match in any
/// case and spacing, and numbers among them by value. A number that its column cannot hold is refused in a row with
/// a label. In a row to predict, a model in the clear takes it as it is, and an encrypted query refuses it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_rows_add_text(
    rows: *mut veilfit_rows,
    cells: *const *const c_char,
    count: usize,
    labels: *const *const c_char,
    label_count: usize,
) -> *mut veilfit_error {
    guard(|| add_all(change!(rows), texts!(cells, count), texts!(labels, label_count), Rows::push_text))
}

/// As `veilfit_rows_add_text`, from doubles. NaN is an empty cell, a number is rounded to its column's decimals,
/// and a category is its position from 0. Any other whole number, such as -1, is a category that the schema lacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_rows_add_double(
    rows: *mut veilfit_rows,
    cells: *const f64,
    count: usize,
    labels: *const *const c_char,
    label_count: usize,
) -> *mut veilfit_error {
    guard(|| add_all(change!(rows), slice!(cells, count), texts!(labels, label_count), Rows::push_f64))
}

fn add_all<T>(
    rows: &mut Rows,
    cells: &[T],
    labels: &[&str],
    push: impl Fn(&mut Rows, &[T], Option<&str>) -> Result<()>,
) -> Result<()> {
    let (before, width, len) = (rows.len(), rows.schema().columns().len(), cells.len());
    ensure!(len.is_multiple_of(width), InvalidArgument, "{len} cells are no whole number of rows of {width}");
    let (count, labelled) = (len / width, labels.len());
    ensure!(labelled == 0 || labelled == count, InvalidArgument, "there are {labelled} labels for {count} rows");
    let added = cells.chunks(width).enumerate().try_for_each(|(at, row)| push(rows, row, labels.get(at).copied()));
    added.inspect_err(|_| rows.truncate(before))
}

/// Drops every row, to take the next batch of a long table.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_rows_clear(rows: *mut veilfit_rows) -> *mut veilfit_error {
    guard(|| {
        change!(rows).clear();
        Ok(())
    })
}

/// The number of rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_rows_len(rows: *const veilfit_rows, out: *mut usize) -> *mut veilfit_error {
    answer(out, || Ok(read!(rows).len()))
}

/// Frees the handle. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_rows_free(rows: *mut veilfit_rows) {
    free(rows)
}
