//! How many decimals the columns of a derived schema keep, and when rounding would cost too much.

use anyhow::{Context, Result, bail};
use veilfit::{Column, KnnModel, NumberSurvey, TableSchema};

/// A column may be rounded to this share of its span.
const SPAN_SHARE: f64 = 1e-6;
/// Or so far that squared distances move by this share of what usually parts two of them.
const DISTANCE_SHARE: f64 = 1e-9;

/// What a learner needs of numbers.
#[derive(Clone, Copy)]
pub enum Precision {
    /// It weighs each column by its own spread, and predicts in the clear.
    Spreads,
    /// It ranks exact distances, for which all columns together have a limited number of digits. If the user gives
    /// the most `digits` of a number, any rounding is theirs.
    Distances { digits: Option<u32> },
}

pub enum Drafted {
    Categories(Column),
    Numbers(Numeric),
}

pub struct Numeric {
    pub name: String,
    pub survey: NumberSurvey,
    /// The coarsest step that the numbers may be rounded to.
    tolerance: f64,
}

impl Drafted {
    pub fn numbers(name: &str, survey: NumberSurvey) -> Self {
        Self::Numbers(Numeric { name: name.into(), survey, tolerance: 0.0 })
    }

    fn numeric(&self) -> Option<&Numeric> {
        if let Self::Numbers(numeric) = self { Some(numeric) } else { None }
    }
}

impl Precision {
    pub(super) fn set_tolerances(self, columns: &mut [Drafted], rows: usize) {
        // A column in which no two rows tie keeps their distances about this far apart.
        let surveys = columns.iter().filter_map(Drafted::numeric).map(|column| &column.survey);
        let gaps = surveys.filter(|survey| !survey.has_repeats()).map(|survey| survey.usual_span() / rows as f64);
        let gap = gaps.fold(0.0, f64::max);
        for column in columns {
            let Drafted::Numbers(Numeric { survey, tolerance, .. }) = column else { continue };
            let span = survey.span();
            *tolerance = match self {
                // A constant column has no say.
                _ if span == 0.0 => f64::INFINITY,
                Self::Spreads => SPAN_SHARE * span,
                Self::Distances { digits: Some(_) } => f64::INFINITY,
                Self::Distances { digits: None } => {
                    (SPAN_SHARE * survey.usual_span()).max(DISTANCE_SHARE * gap * gap / span)
                }
            };
        }
    }

    /// The schema with the most decimals that the learner can take.
    pub(super) fn schema(self, columns: &[Drafted], labels: &[String], rows: usize) -> Result<TableSchema> {
        let digits = if let Self::Distances { digits: Some(digits) } = self { digits } else { u32::MAX };
        let numeric = || columns.iter().filter_map(Drafted::numeric);
        let mut most = numeric().map(|column| column.survey.decimals(digits)).max().unwrap_or(0);
        let schema = loop {
            let built = columns.iter().map(|column| match column {
                Drafted::Categories(column) => Ok(column.clone()),
                Drafted::Numbers(Numeric { name, survey, .. }) => {
                    survey.column(name, survey.decimals(digits).min(most))
                }
            });
            let schema = built.collect::<veilfit::Result<_>>().and_then(|columns| TableSchema::new(columns, labels));
            let schema = schema.context("the derived schema")?;
            if most == 0 || matches!(self, Self::Spreads) || KnnModel::is_exact_for(&schema, rows) {
                break schema;
            }
            most -= 1;
        };

        for (drafted, column) in columns.iter().zip(schema.columns()).filter(|(_, column)| column.rounds()) {
            let Some(Numeric { name, survey, tolerance }) = drafted.numeric() else { continue };
            let decimals = survey.decimals(digits).min(most);
            if 0.1f64.powi(decimals as i32) <= *tolerance {
                continue;
            }
            let finding = format!(
                "column {:?} would be rounded to {decimals} decimals, which could change answers",
                column.name()
            );
            let widest =
                numeric().max_by(|a, b| a.survey.span().total_cmp(&b.survey.span())).map_or(name, |it| &it.name);
            match self {
                Self::Spreads => bail!("{finding}; subtract a constant from it, or leave it out with --ignore"),
                Self::Distances { .. } => bail!(
                    "{finding}, because the numbers of column {widest:?} lie so far apart; correct those that are \
                     placeholders, leave a column out with --ignore, or allow the rounding with --digits"
                ),
            }
        }
        Ok(schema)
    }
}
