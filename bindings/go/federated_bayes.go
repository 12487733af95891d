package veilfit

// #include <veilfit.h>
import "C"

import "slices"

// A BayesTally is the sums that naive Bayes needs of one organisation's rows. It does not grow with them.
type BayesTally struct {
	h *handle[*C.veilfit_bayes_tally]
}

func (BayesTally) free(p *C.veilfit_bayes_tally) { C.veilfit_bayes_tally_free(p) }

// Close wipes the sums.
func (t *BayesTally) Close() error { return closeObject(t) }

// NewBayesTally makes a tally of no rows.
func NewBayesTally(schema *TableSchema) (*BayesTally, error) {
	return create[BayesTally](func(c *call, out **C.veilfit_bayes_tally) status {
		return C.veilfit_bayes_tally_new(c.use(schema), out)
	})
}

// Add counts a batch of labelled rows, which the caller may then clear. Empty cells are skipped.
func (t *BayesTally) Add(rows *Rows) error {
	return do(func(c *call) status {
		return C.veilfit_bayes_tally_add(c.use(t), c.use(rows))
	})
}

// Rows is the number of rows counted.
func (t *BayesTally) Rows() (uint64, error) {
	return getUint64(func(c *call, out *C.uint64_t) status {
		return C.veilfit_bayes_tally_rows(c.use(t), out)
	})
}

// TrainBayes trains with the other organisations on the rows tallied so far, which may be none. The run starts only
// if all parties have the tally's schema.
func (o *Organisation) TrainBayes(tally *BayesTally) (*Task[*BayesModel], error) {
	return start(takeBayesModel, func(c *call, out **C.veilfit_task) status {
		return C.veilfit_organisation_train_bayes(c.use(o), c.use(tally), out)
	})
}

// TrainBayes serves one [Organisation.TrainBayes] under this schema, and gives the model too.
func (a *Aggregator) TrainBayes(schema *TableSchema) (*Task[*BayesModel], error) {
	return start(takeBayesModel, func(c *call, out **C.veilfit_task) status {
		return C.veilfit_aggregator_train_bayes(c.use(a), c.use(schema), out)
	})
}

func takeBayesModel(t *rawTask) (*BayesModel, error) {
	return create[BayesModel](func(c *call, out **C.veilfit_bayes_model) status {
		return C.veilfit_task_take_bayes_model(c.use(t), out)
	})
}

// A BayesModel is a naive Bayes classifier in the clear. It predicts without any other party.
type BayesModel struct {
	h *handle[*C.veilfit_bayes_model]
}

func (BayesModel) free(p *C.veilfit_bayes_model) { C.veilfit_bayes_model_free(p) }

// Close frees it.
func (m *BayesModel) Close() error { return closeObject(m) }

// Schema is the schema that it was trained under.
func (m *BayesModel) Schema() (*TableSchema, error) {
	return create[TableSchema](func(c *call, out **C.veilfit_table_schema) status {
		return C.veilfit_bayes_model_schema(c.use(m), out)
	})
}

// Predict gives the likeliest label of each row.
func (m *BayesModel) Predict(rows *Rows) ([]string, error) {
	labels, count, err := labelsAndLen(m.Schema, rows)
	if err != nil {
		return nil, err
	}
	return fillLabels(labels, count, func(c *call, out *C.size_t, count C.size_t) status {
		return C.veilfit_bayes_model_predict(c.use(m), c.use(rows), out, count)
	})
}

// Probabilities gives, for each row, the probability of each of [TableSchema.Labels].
func (m *BayesModel) Probabilities(rows *Rows) ([][]float64, error) {
	labels, count, err := labelsAndLen(m.Schema, rows)
	if err != nil {
		return nil, err
	}
	all, err := fill[float64](count*len(labels), func(c *call, out *C.double, count C.size_t) status {
		return C.veilfit_bayes_model_probabilities(c.use(m), c.use(rows), out, count)
	})
	return slices.Collect(slices.Chunk(all, len(labels))), err
}

// MarshalJSON gives the JSON form.
func (m *BayesModel) MarshalJSON() ([]byte, error) {
	json, err := getString(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_bayes_model_to_json(c.use(m), out)
	})
	return []byte(json), err
}

// UnmarshalJSON reads the JSON form.
func (m *BayesModel) UnmarshalJSON(json []byte) error { return unmarshal(m, ParseBayesModel, json) }

// ParseBayesModel reads the JSON form.
func ParseBayesModel(json []byte) (*BayesModel, error) {
	return create[BayesModel](func(c *call, out **C.veilfit_bayes_model) status {
		return C.veilfit_bayes_model_from_json(first[C.char](json), length(json), out)
	})
}
