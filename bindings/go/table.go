package veilfit

// #include <veilfit.h>
import "C"

// A Column is a named column of numbers or of categories. Any of its cells may be empty.
type Column struct {
	h *handle[*C.veilfit_column]
}

func (Column) free(p *C.veilfit_column) { C.veilfit_column_free(p) }

// Close frees it.
func (col *Column) Close() error { return closeObject(col) }

// NumericColumn makes a column of numbers. Counted in steps, its bounds must be below 2^63 in magnitude.
// A float is rounded to the range's decimals. Text with more decimals is refused, unless rounds is set.
func NumericColumn(name string, r *Range, rounds bool) (*Column, error) {
	return create[Column](func(c *call, out **C.veilfit_column) status {
		return C.veilfit_column_numeric(c.text(name), c.use(r), C.bool(rounds), out)
	})
}

// Clipping gives the same numeric column, but a number outside its range counts as the nearer end of it.
func (col *Column) Clipping() (*Column, error) {
	return create[Column](func(c *call, out **C.veilfit_column) status {
		return C.veilfit_column_clipping(c.use(col), out)
	})
}

// CategoricalColumn makes a column of 1 to 65,536 categories, which keep this order.
func CategoricalColumn(name string, categories ...string) (*Column, error) {
	return create[Column](func(c *call, out **C.veilfit_column) status {
		return C.veilfit_column_categorical(c.text(name), c.texts(categories), length(categories), out)
	})
}

// A TableSchema is the public columns and labels of a table.
type TableSchema struct {
	h *handle[*C.veilfit_table_schema]
}

func (TableSchema) free(p *C.veilfit_table_schema) { C.veilfit_table_schema_free(p) }

// Close frees it.
func (s *TableSchema) Close() error { return closeObject(s) }

// NewTableSchema takes 1 to 65,536 columns and 1 to 4096 labels, which it sorts bytewise: a tie goes to the first.
func NewTableSchema(columns []*Column, labels []string) (*TableSchema, error) {
	return create[TableSchema](func(c *call, out **C.veilfit_table_schema) status {
		return C.veilfit_table_schema_new(c.useAll(columns), length(columns), c.texts(labels), length(labels), out)
	})
}

// Labels is the labels, sorted.
func (s *TableSchema) Labels() ([]string, error) {
	return getStrings(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_table_schema_labels(c.use(s), out)
	})
}

// Columns is the columns' names, in the order of a row's cells.
func (s *TableSchema) Columns() ([]string, error) {
	return getStrings(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_table_schema_columns(c.use(s), out)
	})
}

// Categories is the categories of the column at this position. A numeric column has none.
func (s *TableSchema) Categories(column int) ([]string, error) {
	return getStrings(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_table_schema_categories(c.use(s), c.size(column), out)
	})
}

// Range is the range of the column at this position, or nil if it is categorical.
func (s *TableSchema) Range(column int) (*Range, error) {
	return create[Range](func(c *call, out **C.veilfit_range) status {
		return C.veilfit_table_schema_range(c.use(s), c.size(column), out)
	})
}

// MarshalJSON gives the JSON form.
func (s *TableSchema) MarshalJSON() ([]byte, error) {
	json, err := getString(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_table_schema_to_json(c.use(s), out)
	})
	return []byte(json), err
}

// UnmarshalJSON reads the JSON form.
func (s *TableSchema) UnmarshalJSON(json []byte) error { return unmarshal(s, ParseTableSchema, json) }

// ParseTableSchema reads the JSON form:
//
//	{"labels": ["healthy", "ill"],
//	 "columns": [{"name": "temperature", "min": 30, "max": 45, "decimals": 1},
//	             {"name": "cough", "categories": ["none", "dry", "wet"]}]}
func ParseTableSchema(json []byte) (*TableSchema, error) {
	return create[TableSchema](func(c *call, out **C.veilfit_table_schema) status {
		return C.veilfit_table_schema_from_json(first[C.char](json), length(json), out)
	})
}

// MarshalBinary gives the saved form.
func (s *TableSchema) MarshalBinary() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_table_schema_save(c.use(s), out)
	})
}

// UnmarshalBinary reads the saved form.
func (s *TableSchema) UnmarshalBinary(data []byte) error { return unmarshal(s, LoadTableSchema, data) }

// LoadTableSchema reads the saved form.
func LoadTableSchema(data []byte) (*TableSchema, error) {
	return create[TableSchema](func(c *call, out **C.veilfit_table_schema) status {
		return C.veilfit_table_schema_load(bytesOf(data), length(data), out)
	})
}

// Rows is rows to train on, each with a label, or rows to predict, without. An error about a row names it and the
// column, counting all rows ever added, cleared ones included.
type Rows struct {
	h *handle[*C.veilfit_rows]
}

func (Rows) free(p *C.veilfit_rows) { C.veilfit_rows_free(p) }

// Close wipes the rows.
func (r *Rows) Close() error { return closeObject(r) }

// NewRows makes an empty batch.
func NewRows(schema *TableSchema) (*Rows, error) {
	return create[Rows](func(c *call, out **C.veilfit_rows) status {
		return C.veilfit_rows_new(c.use(schema), out)
	})
}

// AddStrings adds one row or several: all of them, or none if one is refused. The cells come row after row, each
// row in the schema's order. There is a label for each row, or none at all for rows to predict.
//
// A blank cell is empty. A category that the schema lacks is refused in a row with a label; in a row to predict it
// matches none of the schema's.
func (r *Rows) AddStrings(cells []string, labels ...string) error {
	return do(func(c *call) status {
		return C.veilfit_rows_add_text(c.use(r), c.texts(cells), length(cells), c.texts(labels), length(labels))
	})
}

// AddFloat64s is like [Rows.AddStrings]. NaN is an empty cell, a number is rounded to its column's decimals, and a
// category is its position from 0. Any other whole number, such as -1, is a category that the schema lacks.
func (r *Rows) AddFloat64s(cells []float64, labels ...string) error {
	return do(func(c *call) status {
		return C.veilfit_rows_add_double(c.use(r), first[C.double](cells), length(cells),
			c.texts(labels), length(labels))
	})
}

// Clear drops every row, to take the next batch of a long table.
func (r *Rows) Clear() error {
	return do(func(c *call) status {
		return C.veilfit_rows_clear(c.use(r))
	})
}

// Len is the number of rows.
func (r *Rows) Len() (int, error) {
	return getInt(func(c *call, out *C.size_t) status {
		return C.veilfit_rows_len(c.use(r), out)
	})
}

// labelsAndLen gives the shape of a model's answers: its schema's labels, and the number of rows.
func labelsAndLen(schemaOf func() (*TableSchema, error), rows *Rows) ([]string, int, error) {
	schema, err := schemaOf()
	if err != nil {
		return nil, 0, err
	}
	defer schema.Close()
	labels, err := schema.Labels()
	if err != nil {
		return nil, 0, err
	}
	count, err := rows.Len()
	return labels, count, err
}
