//! The label column of a learner's tables, and how well its answers agree with it.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use clap::Args;
use unicode_normalization::UnicodeNormalization;

use crate::input::{Cell, Table, composed};
use crate::io::{Io, is_unprintable};

const MAX_LABEL_BYTES: usize = 1024;

#[derive(Args)]
pub struct Labels {
    /// The column of labels. A test file may lack it
    #[arg(id = "label", long, value_name = "NAME", default_value = "label")]
    pub column: String,
}

impl Labels {
    /// The label of each training row. If a schema has given the sorted `classes`, it must be one of them.
    pub fn of(&self, table: &Table, classes: Option<&[String]>) -> Result<Vec<String>> {
        let label = |cell: Cell| {
            let label = class_name(&cell.value().context("the label is empty, or is one of the --missing words")?)?;
            let known = classes.is_none_or(|classes| classes.binary_search(&label).is_ok());
            ensure!(known, "the label {label:?} is not one of the schema's classes");
            Ok(label)
        };
        table.column(&self.column)?.map(|cell| label(cell).with_context(|| cell.place())).collect()
    }

    /// Notes the accuracy over those test rows that have a label, if any has.
    pub fn score(&self, io: &mut Io, test: &Table, answers: &[String]) {
        let Ok(cells) = test.column(&self.column) else { return };
        let marks: Vec<_> = cells.zip(answers).filter_map(|(cell, answer)| Some(cell.value()? == *answer)).collect();
        let (right, all) = (marks.iter().filter(|&&right| right).count(), marks.len());
        if all > 0 {
            io.note(format!("Accuracy: {right} of {all} ({:.1}%)", 100.0 * right as f64 / all as f64));
        }
    }
}

/// Warns of derived classes that are probably one class in two spellings, such as "spam" and "Spam", or 1 and 1.0.
pub fn note_lookalikes(io: &mut Io, classes: &[String]) {
    for (other, class) in lookalikes(classes) {
        io.note(format!("warning: the labels {other:?} and {class:?} look alike, but count as two classes"));
    }
}

/// The pairs of names that are probably one name spelled in two ways.
pub fn lookalikes(names: &[String]) -> impl Iterator<Item = (&String, &String)> {
    let mut spellings = HashMap::new();
    names.iter().filter_map(move |name| {
        let bare = name.nfkc().collect::<String>().to_lowercase().trim_end_matches('.').to_owned();
        let bare = bare.parse::<f64>().map_or(bare, |number| number.to_string());
        Some((spellings.insert(bare, name)?, name))
    })
}

/// A label from a table or a schema, in the form in which it is compared and printed.
pub fn class_name(label: &str) -> Result<String> {
    ensure!(!label.contains(is_unprintable), "a label cannot hold a line break, a tab or another control character");
    ensure!(label.len() <= MAX_LABEL_BYTES, "a label is at most {MAX_LABEL_BYTES} bytes long");
    Ok(composed(label.trim()))
}
