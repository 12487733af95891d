//! The schema as JSON, which people write and read. docs/tables.md describes the form.

use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{Column, ColumnKind, MAX_CATEGORIES, MAX_COLUMNS, MAX_LABELS, TableSchema};
use crate::base::{Result, error};
use crate::paillier::Range;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with \"labels\" and \"columns\"")]
struct SchemaForm {
    labels: List<String, MAX_LABELS>,
    columns: List<ColumnForm, MAX_COLUMNS>,
}

/// Bounds stay text, since a float would round them.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a column")]
struct ColumnForm {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    min: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    decimals: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    round: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clip: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    categories: Option<List<String, MAX_CATEGORIES>>,
}

/// A list whose reading stops at its limit, since entries take far more memory than their text.
#[derive(Serialize)]
struct List<T, const LIMIT: usize>(Vec<T>);

impl<'de, T: Deserialize<'de>, const LIMIT: usize> Deserialize<'de> for List<T, LIMIT> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Vec::new()))
    }
}

impl<'de, T: Deserialize<'de>, const LIMIT: usize> Visitor<'de> for List<T, LIMIT> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut entries: A) -> std::result::Result<Self, A::Error> {
        while let Some(entry) = entries.next_element()? {
            if self.0.len() == LIMIT {
                return Err(A::Error::custom(format_args!("a list is past its limit of {LIMIT} entries")));
            }
            self.0.push(entry);
        }
        Ok(self)
    }
}

impl ColumnForm {
    fn of(column: &Column) -> Self {
        let named = Self { name: column.name().into(), ..Self::default() };
        let number = |text| Some(RawValue::from_string(text).expect("a plain decimal is a JSON number"));
        match column.kind() {
            ColumnKind::Numeric(range) => Self {
                min: number(range.min()),
                max: number(range.max()),
                decimals: Some(range.decimals()),
                round: column.rounds().then_some(true),
                clip: column.clips().then_some(true),
                ..named
            },
            ColumnKind::Categorical(categories) => Self { categories: Some(List(categories.clone())), ..named },
        }
    }

    fn column(self) -> Result<Column> {
        match self {
            Self { name, min: Some(min), max: Some(max), decimals, round, clip, categories: None } => {
                let range = Range::parse(min.get(), max.get(), decimals.unwrap_or(0))
                    .map_err(|cause| cause.within(&format!("column {name:?}")))?;
                let column = Column::numeric(&name, &range, round.unwrap_or(false))?;
                if clip.unwrap_or(false) { column.clipping() } else { Ok(column) }
            }
            Self {
                name,
                min: None,
                max: None,
                decimals: None,
                round: None,
                clip: None,
                categories: Some(categories),
            } => Column::categorical(&name, &categories.0),
            Self { name, .. } => Err(error!(
                InvalidArgument,
                "column {name:?} needs either \"min\" and \"max\", or \"categories\" alone"
            )),
        }
    }
}

impl SchemaForm {
    fn schema(self) -> Result<TableSchema> {
        TableSchema::new(self.columns.0.into_iter().map(ColumnForm::column).collect::<Result<_>>()?, &self.labels.0)
    }
}

impl TableSchema {
    /// Reads the JSON form:
    ///
    /// ```
    /// let schema = veilfit::TableSchema::from_json(r#"{
    ///     "labels": ["healthy", "ill"],
    ///     "columns": [
    ///         {"name": "temperature", "min": 30, "max": 45, "decimals": 1},
    ///         {"name": "cough", "categories": ["none", "dry", "wet"]}
    ///     ]
    /// }"#)?;
    /// assert_eq!(schema.columns()[0].bounds(), (300, 450));
    /// # Ok::<(), veilfit::Error>(())
    /// ```
    pub fn from_json(json: &str) -> Result<Self> {
        let form: SchemaForm = serde_json::from_str(json).map_err(|cause| error!(Format, "in the JSON, {cause}"))?;
        form.schema()
    }

    /// The JSON form.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a schema is plain data")
    }
}

/// The JSON form, for a model's JSON to hold.
impl Serialize for TableSchema {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let columns = self.columns().iter().map(ColumnForm::of).collect();
        SchemaForm { labels: List(self.labels().to_vec()), columns: List(columns) }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for TableSchema {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let form = SchemaForm::deserialize(deserializer)?;
        // The model's other lists go by position, so sorting here would mislabel them.
        if !form.labels.0.is_sorted() {
            return Err(serde::de::Error::custom("the labels are not sorted bytewise"));
        }
        form.schema().map_err(serde::de::Error::custom)
    }
}
