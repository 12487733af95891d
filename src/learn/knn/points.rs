//! Rows as points with whole coordinates.
//!
//! A number is one coordinate, counted in its column's steps from the column's minimum. A categorical column has
//! a coordinate for each category and one for "empty", of which the cell's is 1. Weights bring all columns to the
//! finest step among them, so distances are exact.

use std::iter::repeat_n;
use std::ops::Range;

use crate::base::{Result, error};
use crate::learn::{Cell, Column, ColumnKind, Rows, TableSchema};
use crate::shares::{Axis, Secret, Space};

/// A column's number of coordinates, their span and their decimals.
fn layout(column: &Column) -> (usize, u64, u32) {
    let (min, max) = column.bounds();
    match column.kind() {
        ColumnKind::Numeric(range) => (1, max.abs_diff(min), range.decimals()),
        ColumnKind::Categorical(categories) => (categories.len() + 1, 1, 0),
    }
}

pub(super) fn dimensions(schema: &TableSchema) -> usize {
    schema.columns().iter().map(|column| layout(column).0).sum()
}

/// The schema's points, if their squared distances fit shares of `width` bits.
pub(super) fn space(schema: &TableSchema, width: usize) -> Result<Space> {
    let columns = || schema.columns().iter().map(|column| (column.name(), layout(column)));
    let (finest, (.., decimals)) = columns().max_by_key(|&(_, (.., decimals))| decimals).expect("a schema has columns");
    // A weight that saturates is refused with the rest, unless its column has one value and so no say.
    let axes = columns().flat_map(|(_, (count, span, own))| {
        repeat_n(Axis { span, weight: 100u128.saturating_pow(decimals - own) }, count)
    });
    Space::new(axes.collect(), width).ok_or_else(|| {
        let reach = |&(_, (_, span, own)): &(_, (_, u64, u32))| span as f64 / 10f64.powi(own as i32);
        let (widest, _) = columns().max_by(|a, b| reach(a).total_cmp(&reach(b))).expect("a schema has columns");
        error!(
            Range,
            "squared distances are too wide to compute exactly: give column {widest:?} a narrower range, or column \
             {finest:?} fewer than {decimals} decimals"
        )
    })
}

/// Fails unless each cell of each numeric column has a number that the column holds.
pub(super) fn expect_numbers(rows: &Rows) -> Result<()> {
    rows.expect_within_schema()?;
    for row in 0..rows.len() {
        for (column, cell) in rows.schema().columns().iter().zip(rows.row(row)) {
            if cell == Cell::Empty && matches!(column.kind(), ColumnKind::Numeric(_)) {
                let cause = error!(InvalidArgument, "the cell is empty, and a distance needs every number");
                return Err(rows.in_cell(row, column, &cause));
            }
        }
    }
    Ok(())
}

/// The coordinates of these rows, which have passed [`expect_numbers`].
pub(super) fn coordinates(rows: &Rows, which: Range<usize>) -> Secret<u64> {
    let mut points = Secret::new(Vec::with_capacity(which.len() * dimensions(rows.schema())));
    for (column, cell) in which.flat_map(|row| rows.schema().columns().iter().zip(rows.row(row))) {
        let count = layout(column).0;
        let one_at = |place: usize| (0..count).map(move |coordinate| u64::from(coordinate == place));
        match cell {
            Cell::Number(steps) => points.push(steps.wrapping_sub(column.bounds().0) as u64),
            Cell::Category(position) => points.extend(one_at(position)),
            Cell::Empty => points.extend(one_at(count - 1)),
            // All zeros: equally far from every training row.
            Cell::Unknown => points.extend(one_at(count)),
        }
    }
    points
}
