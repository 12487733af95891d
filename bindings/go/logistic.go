package veilfit

// #include <veilfit.h>
import "C"

import (
	"cmp"
	"slices"
)

// LogisticUpload encrypts labelled rows under this owner's key and signs them, for [LogisticCollection.Add].
// id is 1 to 255 bytes of public text. A collection takes each owner's id once. Fewer than the rule "min_rows" asks
// for, 10 by default, are refused.
func (o *Owner) LogisticUpload(id string, rows *Rows) ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_owner_logistic_upload(c.use(o), c.text(id), c.use(rows), out)
	})
}

// A LogisticCollection is the store's uploads of rows, each under its owner's key. A change that fails leaves it
// as it was.
type LogisticCollection struct {
	h *handle[*C.veilfit_logistic_collection]
}

func (LogisticCollection) free(p *C.veilfit_logistic_collection) {
	C.veilfit_logistic_collection_free(p)
}

// Close frees it.
func (l *LogisticCollection) Close() error { return closeObject(l) }

// NewLogisticCollection makes an empty collection, if logistic regression can train on schema.
func NewLogisticCollection(key *PublicKey, schema *TableSchema) (*LogisticCollection, error) {
	return create[LogisticCollection](func(c *call, out **C.veilfit_logistic_collection) status {
		return C.veilfit_logistic_collection_new(c.use(key), c.use(schema), out)
	})
}

// Clone makes a copy that changes independently.
func (l *LogisticCollection) Clone() (*LogisticCollection, error) {
	return create[LogisticCollection](func(c *call, out **C.veilfit_logistic_collection) status {
		return C.veilfit_logistic_collection_clone(c.use(l), out)
	})
}

// Add adds an upload, if an owner on roster signed it for this key and schema under an id not used before, and the
// roster's rules allow it.
func (l *LogisticCollection) Add(roster *Roster, upload []byte) (UploadID, error) {
	return getUploadID(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_logistic_collection_add(c.use(l), c.use(roster), bytesOf(upload), length(upload), out)
	})
}

// Withdraw drops an upload, whose id stays used. Earlier models still reflect it.
func (l *LogisticCollection) Withdraw(upload UploadID) error {
	return do(func(c *call) status {
		return C.veilfit_logistic_collection_withdraw(c.use(l), c.text(upload.Owner), c.text(upload.ID))
	})
}

// ApplyWithdrawal drops the upload that an owner on roster names in an [Owner.Withdrawal]. Its id counts as used even
// if the upload has not come yet.
func (l *LogisticCollection) ApplyWithdrawal(roster *Roster, withdrawal []byte) (UploadID, error) {
	return getUploadID(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_logistic_collection_apply_withdrawal(c.use(l), c.use(roster),
			bytesOf(withdrawal), length(withdrawal), out)
	})
}

// Uploads lists the uploads, ordered by owner and id.
func (l *LogisticCollection) Uploads() ([]UploadID, error) {
	return getUploadIDs(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_logistic_collection_uploads(c.use(l), out)
	})
}

// Rows is the number of rows in all uploads.
func (l *LogisticCollection) Rows() (int, error) {
	return getInt(func(c *call, out *C.size_t) status {
		return C.veilfit_logistic_collection_rows(c.use(l), out)
	})
}

// Schema is the schema that every upload has.
func (l *LogisticCollection) Schema() (*TableSchema, error) {
	return create[TableSchema](func(c *call, out **C.veilfit_table_schema) status {
		return C.veilfit_logistic_collection_schema(c.use(l), out)
	})
}

// MarshalBinary gives the saved form.
func (l *LogisticCollection) MarshalBinary() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_logistic_collection_save(c.use(l), out)
	})
}

// LoadLogisticCollection reads a saved form that was made under key.
func LoadLogisticCollection(key *PublicKey, data []byte) (*LogisticCollection, error) {
	return create[LogisticCollection](func(c *call, out **C.veilfit_logistic_collection) status {
		return C.veilfit_logistic_collection_load(c.use(key), bytesOf(data), length(data), out)
	})
}

// A LogisticRun is the public settings of one training run.
type LogisticRun struct {
	// Name has at most 255 bytes. A recipient must know it, so that no other run's model can pass for this one.
	Name string
	// Recipients is the only owners that can ever open the model. There may be none.
	Recipients []string
	// C is the inverse of the regularisation's strength, from 0.0001 to 10000. 0 means 1.
	C float64
	// Iterations is an exact number of steps, at most 100. With 0, training goes on until it converges.
	Iterations int
}

// TrainLogistic trains on the uploads that collection has now, but for those of revoked owners. It may change while
// the task runs.
func (s *Store) TrainLogistic(collection *LogisticCollection, run LogisticRun) (*Task[*EncryptedLogisticModel], error) {
	return start(takeEncryptedLogisticModel, func(c *call, out **C.veilfit_task) status {
		return C.veilfit_store_train_logistic(c.use(s), c.use(collection), c.text(run.Name), c.texts(run.Recipients),
			length(run.Recipients), C.double(cmp.Or(run.C, 1)), c.size(run.Iterations), out)
	})
}

func takeEncryptedLogisticModel(t *rawTask) (*EncryptedLogisticModel, error) {
	return create[EncryptedLogisticModel](func(c *call, out **C.veilfit_encrypted_logistic_model) status {
		return C.veilfit_task_take_encrypted_logistic_model(c.use(t), out)
	})
}

// An EncryptedLogisticModel is what training leaves at the store: the model under the shared key, and a copy for
// each recipient under its own.
type EncryptedLogisticModel struct {
	h *handle[*C.veilfit_encrypted_logistic_model]
}

func (EncryptedLogisticModel) free(p *C.veilfit_encrypted_logistic_model) {
	C.veilfit_encrypted_logistic_model_free(p)
}

// Close frees it.
func (m *EncryptedLogisticModel) Close() error { return closeObject(m) }

// Delivery is the message for a recipient that the run named, which [Owner.LogisticModel] opens.
func (m *EncryptedLogisticModel) Delivery(recipient string) ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_encrypted_logistic_model_delivery(c.use(m), c.text(recipient), out)
	})
}

// Schema is the schema that it was trained under.
func (m *EncryptedLogisticModel) Schema() (*TableSchema, error) {
	return create[TableSchema](func(c *call, out **C.veilfit_table_schema) status {
		return C.veilfit_encrypted_logistic_model_schema(c.use(m), out)
	})
}

// MarshalBinary gives the saved form, still encrypted.
func (m *EncryptedLogisticModel) MarshalBinary() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_encrypted_logistic_model_save(c.use(m), out)
	})
}

// LoadEncryptedLogisticModel reads a saved form that was made under key.
func LoadEncryptedLogisticModel(key *PublicKey, data []byte) (*EncryptedLogisticModel, error) {
	return create[EncryptedLogisticModel](func(c *call, out **C.veilfit_encrypted_logistic_model) status {
		return C.veilfit_encrypted_logistic_model_load(c.use(key), bytesOf(data), length(data), out)
	})
}

// LogisticQuery seals and signs 1 to 65,536 rows, for [Store.ClassifyLogistic]. Any labels are left out. The
// servers learn who asks, and how many rows there are.
func (o *Owner) LogisticQuery(rows *Rows) ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_owner_logistic_query(c.use(o), c.use(rows), out)
	})
}

// ClassifyLogistic answers a query by an owner on the roster, for [Owner.LogisticLabels].
func (s *Store) ClassifyLogistic(model *EncryptedLogisticModel, query []byte) (*Task[[]byte], error) {
	return start(takeBytes, func(c *call, out **C.veilfit_task) status {
		return C.veilfit_store_classify_logistic(c.use(s), c.use(model), bytesOf(query), length(query), out)
	})
}

// LogisticLabels opens the answer to a query, and gives each row's label. Any schema but the query's is
// refused. It fails if the model's training did, as [Owner.LogisticModel] does.
func (o *Owner) LogisticLabels(schema *TableSchema, query, answer []byte) ([]string, error) {
	return getStrings(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_owner_logistic_label_names(c.use(o), c.use(schema), bytesOf(query), length(query),
			bytesOf(answer), length(answer), out)
	})
}

// A LogisticModel is a recipient's model, in the clear. It applies to raw values.
type LogisticModel struct {
	h *handle[*C.veilfit_logistic_model]
}

func (LogisticModel) free(p *C.veilfit_logistic_model) { C.veilfit_logistic_model_free(p) }

// Close wipes the weights.
func (m *LogisticModel) Close() error { return closeObject(m) }

// LogisticModel opens a delivery, if the store signed it for this owner, schema and run. It fails with
// [ErrNotConverged] if training stopped short of the optimum, and with [ErrRange] if a column varies too little in
// the training rows for its range.
func (o *Owner) LogisticModel(schema *TableSchema, run string, delivery []byte) (*LogisticModel, error) {
	return create[LogisticModel](func(c *call, out **C.veilfit_logistic_model) status {
		return C.veilfit_owner_logistic_model(c.use(o), c.use(schema), c.text(run), bytesOf(delivery),
			length(delivery), out)
	})
}

// Predict gives each row's likeliest label.
func (m *LogisticModel) Predict(rows *Rows) ([]string, error) {
	labels, count, err := labelsAndLen(m.Schema, rows)
	if err != nil {
		return nil, err
	}
	return fillLabels(labels, count, func(c *call, out *C.size_t, count C.size_t) status {
		return C.veilfit_logistic_model_predict(c.use(m), c.use(rows), out, count)
	})
}

// Probabilities gives, for each row, the probability of each of [TableSchema.Labels].
func (m *LogisticModel) Probabilities(rows *Rows) ([][]float64, error) {
	labels, count, err := labelsAndLen(m.Schema, rows)
	if err != nil {
		return nil, err
	}
	all, err := fill[float64](count*len(labels), func(c *call, out *C.double, count C.size_t) status {
		return C.veilfit_logistic_model_probabilities(c.use(m), c.use(rows), out, count)
	})
	return slices.Collect(slices.Chunk(all, len(labels))), err
}

// Schema is the schema that it was trained under.
func (m *LogisticModel) Schema() (*TableSchema, error) {
	return create[TableSchema](func(c *call, out **C.veilfit_table_schema) status {
		return C.veilfit_logistic_model_schema(c.use(m), out)
	})
}

// Rows is the number of rows that it was trained on.
func (m *LogisticModel) Rows() (int, error) {
	return getInt(func(c *call, out *C.size_t) status {
		return C.veilfit_logistic_model_rows(c.use(m), out)
	})
}

// GradientNorm is the Euclidean norm of the objective's gradient at this model, over the standardised weights.
func (m *LogisticModel) GradientNorm() (float64, error) {
	norm, err := get(func(c *call, out *C.double) status {
		return C.veilfit_logistic_model_gradient_norm(c.use(m), out)
	})
	return float64(norm), err
}

// MarshalJSON gives the JSON form. It is not encrypted.
func (m *LogisticModel) MarshalJSON() ([]byte, error) {
	json, err := getString(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_logistic_model_to_json(c.use(m), out)
	})
	return []byte(json), err
}

// UnmarshalJSON reads the JSON form.
func (m *LogisticModel) UnmarshalJSON(json []byte) error {
	return unmarshal(m, ParseLogisticModel, json)
}

// ParseLogisticModel reads the JSON form.
func ParseLogisticModel(json []byte) (*LogisticModel, error) {
	return create[LogisticModel](func(c *call, out **C.veilfit_logistic_model) status {
		return C.veilfit_logistic_model_from_json(first[C.char](json), length(json), out)
	})
}
