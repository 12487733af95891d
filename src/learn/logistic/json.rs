//! A plain model as JSON. docs/logistic.md describes the form.

use serde::{Deserialize, Serialize};

use super::Encoding;
use super::model::{Classifier, LogisticModel, Weights};
use crate::base::{Result, ensure, error};
use crate::learn::{Column, ColumnKind, TableSchema};

/// A model with an origin is of another kind, so that a reader which knows of none does not take it.
fn kind_of(classifiers: &[Classifier]) -> &'static str {
    let mut columns = classifiers.iter().flat_map(|classifier| &classifier.columns);
    if columns.any(|weights| weights.origin_steps.is_some()) {
        "veilfit logistic regression 2"
    } else {
        "veilfit logistic regression 1"
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a logistic model")]
struct Form<Classifiers> {
    kind: String,
    schema: TableSchema,
    rows: usize,
    gradient_norm: f64,
    classifiers: Classifiers,
}

impl Weights {
    fn suit(&self, column: &Column) -> bool {
        let shaped = match (column.kind(), self.slope, &self.categories) {
            (ColumnKind::Numeric(_), Some(_), None) => true,
            (ColumnKind::Categorical(names), None, Some(weights)) => {
                names.len() == weights.len() && self.origin_steps.is_none()
            }
            _ => false,
        };
        shaped && self.name == column.name()
    }
}

impl LogisticModel {
    /// The JSON form. It is not encrypted.
    pub fn to_json(&self) -> String {
        let Self { schema, rows, gradient_norm, classifiers } = self;
        let (kind, schema, classifiers) = (kind_of(classifiers).into(), schema.clone(), &classifiers[..]);
        let form = Form { kind, schema, rows: *rows, gradient_norm: *gradient_norm, classifiers };
        serde_json::to_string_pretty(&form).expect("a model is plain data")
    }

    /// Reads the JSON form.
    pub fn from_json(json: &str) -> Result<Self> {
        let Form::<Vec<Classifier>> { kind, schema, rows, gradient_norm, classifiers } =
            serde_json::from_str(json).map_err(|cause| error!(Format, "not a logistic model: {cause}"))?;
        let wanted = kind_of(&classifiers);
        ensure!(kind == wanted, Format, "the model's kind is not {wanted:?}");
        let labels = &schema.labels()[schema.labels().len() - Encoding::of(&schema)?.classifiers..];
        let found = classifiers.iter().map(|classifier| &classifier.label);
        ensure!(
            found.eq(labels),
            Format,
            "the model must have a classifier for each of the labels {labels:?}, in order"
        );
        for Classifier { label, columns, .. } in &classifiers {
            let (count, wanted) = (columns.len(), schema.columns().len());
            ensure!(count == wanted, Format, "the classifier for {label:?} has {count} columns, not {wanted}");
            for (weights, column) in columns.iter().zip(schema.columns()) {
                let name = column.name();
                ensure!(weights.suit(column), Format, "the classifier for {label:?} does not match column {name:?}");
            }
        }
        Ok(Self { schema, rows, gradient_norm, classifiers: classifiers.into() })
    }
}
