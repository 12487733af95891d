//! Tables: a public schema, and rows checked against it.

use veilfit::*;

use crate::bridge::{Env, Failure, IntoObject, JObject, Object};

handles!(Column, TableSchema);
handles!(mut Rows);

natives! {
    Column {
        static maxCategories() -> usize = MAX_CATEGORIES;
        static maxDigits() -> u32 = MAX_COLUMN_DIGITS;
        static numeric(name: String, range: Ref<Range>, rounds: bool) -> Column =
            Column::numeric(&name, &range, rounds)?;
        static covering(name: String, numbers: Vec<String>, digits: u32) -> Column =
            Column::covering(&name, &numbers, digits)?;
        static categorical(name: String, categories: Vec<String>) -> Column = Column::categorical(&name, &categories)?;
        fn name(this: Ref<Column>) -> String = this.name().into();
        fn rangeOrNull(this: Ref<Column>) -> Option<Range> = match this.kind() {
            ColumnKind::Numeric(range) => Some(range.clone()),
            ColumnKind::Categorical(_) => None,
        };
        fn categoryNames(this: Ref<Column>) -> Vec<String> = match this.kind() {
            ColumnKind::Numeric(_) => Vec::new(),
            ColumnKind::Categorical(categories) => categories.clone(),
        };
        fn rounds(this: Ref<Column>) -> bool = this.rounds();
        fn clipping(this: Ref<Column>) -> Column = this.clipping()?;
        fn clips(this: Ref<Column>) -> bool = this.clips();
        fn min(this: Ref<Column>) -> i64 = this.bounds().0;
        fn max(this: Ref<Column>) -> i64 = this.bounds().1;
        fn parse(this: Ref<Column>; text: String) -> Cell = this.cell_from_text(&text)?;
        fn sameAs(this: Ref<Column>; other: Ref<Column>) -> bool = *this == *other;
    }
    TableSchema {
        static maxColumns() -> usize = MAX_COLUMNS;
        static maxLabels() -> usize = MAX_LABELS;
        static create(columns: Vec<Ref<Column>>, labels: Vec<String>) -> TableSchema =
            TableSchema::new(columns.iter().map(|column| Column::clone(column)).collect(), &labels)?;
        static fromJson(json: String) -> TableSchema = TableSchema::from_json(&json)?;
        static fromBytes(bytes: Vec<u8>) -> TableSchema = TableSchema::from_bytes(&bytes)?;
        fn columnArray(this: Ref<TableSchema>) -> Vec<Column> = this.columns().into();
        fn labelNames(this: Ref<TableSchema>) -> Vec<String> = this.labels().into();
        fn digest(this: Ref<TableSchema>) -> Vec<u8> = this.digest().into();
        fn toJson(this: Ref<TableSchema>) -> String = this.to_json();
        fn toBytes(this: Ref<TableSchema>) -> Vec<u8> = this.to_bytes();
    }
    Rows {
        static create(schema: Ref<TableSchema>) -> Rows = Rows::new(&schema);
        fn copy(this: Mut<Rows>) -> Rows = this.lock()?.clone();
        fn add(this: Mut<Rows>; cells: Vec<String>) = this.lock()?.push_text(&cells, None)?;
        fn add(this: Mut<Rows>; cells: Vec<String>, label: String) = this.lock()?.push_text(&cells, Some(&label))?;
        fn add(this: Mut<Rows>; cells: Secret<f64>) = this.lock()?.push_f64(&cells, None)?;
        fn add(this: Mut<Rows>; cells: Secret<f64>, label: String) = this.lock()?.push_f64(&cells, Some(&label))?;
        fn truncate(this: Mut<Rows>; size: usize) = this.lock()?.truncate(size);
        fn clear(this: Mut<Rows>) = this.lock()?.clear();
        fn schema(this: Mut<Rows>) -> TableSchema = this.lock()?.schema().clone();
        fn size(this: Mut<Rows>) -> usize = this.lock()?.len();
        fn cells(this: Mut<Rows>; row: usize) -> Vec<Cell> = cells(&*this.lock()?, row)?;
        fn labels(this: Mut<Rows>) -> Vec<usize> = this.lock()?.labels()?.into();
    }
}

fn cells(rows: &Rows, row: usize) -> crate::bridge::Result<Vec<Cell>> {
    let absent = || Failure::new(ErrorKind::InvalidArgument, format!("there is no row {row} among {}", rows.len()));
    (row < rows.len()).then(|| rows.row(row).collect()).ok_or_else(absent)
}

impl Object for Cell {
    fn class() -> String {
        "veilfit/Cell".into()
    }
}

impl IntoObject for Cell {
    fn into_object<'local>(self, env: &mut Env<'local>) -> crate::bridge::Result<JObject<'local>> {
        match self {
            Self::Empty => construct!(env, "Cell$Empty"),
            Self::Number(steps) => construct!(env, "Cell$Number", steps),
            Self::Category(position) => construct!(env, "Cell$Category", position),
            Self::Unknown => construct!(env, "Cell$Unknown"),
        }
    }
}
