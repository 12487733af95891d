package veilfit

// #include <veilfit.h>
import "C"

// TextUpload counts, encrypts and signs documents, each with a class name as its label, for [TextCorpus.Add].
//
// id is 1 to 255 bytes of public text. A corpus takes each owner's id once, so an upload that is sent or made
// again under the same id is not counted twice.
func (o *Owner) TextUpload(schema *TextSchema, id string, documents *Documents, labels []string) ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_owner_text_upload(c.use(o), c.use(schema), c.text(id), c.use(documents),
			c.texts(labels), length(labels), out)
	})
}

// An UploadID names an upload.
type UploadID struct{ Owner, ID string }

// A TextCorpus is the store's encrypted uploads, which training sums. A change that fails leaves it as it was.
type TextCorpus struct {
	h *handle[*C.veilfit_text_corpus]
}

func (TextCorpus) free(p *C.veilfit_text_corpus) { C.veilfit_text_corpus_free(p) }

// Close frees it.
func (t *TextCorpus) Close() error { return closeObject(t) }

// NewTextCorpus makes an empty corpus.
func NewTextCorpus(key *PublicKey, schema *TextSchema) (*TextCorpus, error) {
	return create[TextCorpus](func(c *call, out **C.veilfit_text_corpus) status {
		return C.veilfit_text_corpus_new(c.use(key), c.use(schema), out)
	})
}

// Clone makes a copy that changes independently.
func (t *TextCorpus) Clone() (*TextCorpus, error) {
	return create[TextCorpus](func(c *call, out **C.veilfit_text_corpus) status {
		return C.veilfit_text_corpus_clone(c.use(t), out)
	})
}

// Add adds an upload, if an owner on roster signed it for this key and schema under an id not used before, and the
// roster's rules allow it.
func (t *TextCorpus) Add(roster *Roster, upload []byte) (UploadID, error) {
	return getUploadID(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_text_corpus_add(c.use(t), c.use(roster), bytesOf(upload), length(upload), out)
	})
}

// Withdraw takes an upload out again, given the very bytes that were added. Its id stays used, and models trained
// before still reflect it.
func (t *TextCorpus) Withdraw(upload []byte) (UploadID, error) {
	return getUploadID(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_text_corpus_withdraw(c.use(t), bytesOf(upload), length(upload), out)
	})
}

// WithdrawID is [TextCorpus.Withdraw] by owner and id. An upload that was summed in format 1 needs its bytes.
func (t *TextCorpus) WithdrawID(upload UploadID) error {
	return do(func(c *call) status {
		return C.veilfit_text_corpus_withdraw_id(c.use(t), c.text(upload.Owner), c.text(upload.ID))
	})
}

// ApplyWithdrawal drops the upload that an owner on roster names in an [Owner.Withdrawal]. Its id counts as used even
// if the upload has not come yet.
func (t *TextCorpus) ApplyWithdrawal(roster *Roster, withdrawal []byte) (UploadID, error) {
	return getUploadID(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_text_corpus_apply_withdrawal(c.use(t), c.use(roster),
			bytesOf(withdrawal), length(withdrawal), out)
	})
}

func getUploadID(body func(c *call, out **C.veilfit_strings) status) (UploadID, error) {
	names, err := getStrings(body)
	if err != nil {
		return UploadID{}, err
	}
	return UploadID{names[0], names[1]}, nil
}

// Merge adds the uploads of a corpus that was gathered elsewhere, with its record of used ids. An id that both have
// used is refused.
func (t *TextCorpus) Merge(other *TextCorpus) error {
	return do(func(c *call) status {
		return C.veilfit_text_corpus_merge(c.use(t), c.use(other))
	})
}

// Uploads lists the uploads, ordered by owner and id.
func (t *TextCorpus) Uploads() ([]UploadID, error) {
	return getUploadIDs(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_text_corpus_uploads(c.use(t), out)
	})
}

func getUploadIDs(body func(c *call, out **C.veilfit_strings) status) (ids []UploadID, err error) {
	names, err := getStrings(body)
	for i := 0; i < len(names); i += 2 {
		ids = append(ids, UploadID{names[i], names[i+1]})
	}
	return ids, err
}

// Key is the shared key.
func (t *TextCorpus) Key() (*PublicKey, error) {
	return create[PublicKey](func(c *call, out **C.veilfit_public_key) status {
		return C.veilfit_text_corpus_key(c.use(t), out)
	})
}

// Schema is the schema that every upload has.
func (t *TextCorpus) Schema() (*TextSchema, error) {
	return create[TextSchema](func(c *call, out **C.veilfit_text_schema) status {
		return C.veilfit_text_corpus_schema(c.use(t), out)
	})
}

// MarshalBinary gives the saved form.
func (t *TextCorpus) MarshalBinary() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_text_corpus_save(c.use(t), out)
	})
}

// LoadTextCorpus reads a saved form that was made under key.
func LoadTextCorpus(key *PublicKey, data []byte) (*TextCorpus, error) {
	return create[TextCorpus](func(c *call, out **C.veilfit_text_corpus) status {
		return C.veilfit_text_corpus_load(c.use(key), bytesOf(data), length(data), out)
	})
}

// TrainText trains on the uploads that corpus has now, but for those of revoked owners. It may change while the
// task runs.
func (s *Store) TrainText(corpus *TextCorpus) (*Task[*TextModel], error) {
	return start(takeTextModel, func(c *call, out **C.veilfit_task) status {
		return C.veilfit_store_train_text(c.use(s), c.use(corpus), out)
	})
}

func takeTextModel(t *rawTask) (*TextModel, error) {
	return create[TextModel](func(c *call, out **C.veilfit_text_model) status {
		return C.veilfit_task_take_text_model(c.use(t), out)
	})
}

// A TextModel is a trained text classifier, encrypted under the shared key. So is its saved form.
type TextModel struct {
	h *handle[*C.veilfit_text_model]
}

func (TextModel) free(p *C.veilfit_text_model) { C.veilfit_text_model_free(p) }

// Close frees it.
func (m *TextModel) Close() error { return closeObject(m) }

// Schema is the schema that it was trained under.
func (m *TextModel) Schema() (*TextSchema, error) {
	return create[TextSchema](func(c *call, out **C.veilfit_text_schema) status {
		return C.veilfit_text_model_schema(c.use(m), out)
	})
}

// MarshalBinary gives the saved form.
func (m *TextModel) MarshalBinary() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_text_model_save(c.use(m), out)
	})
}

// LoadTextModel reads a saved form that was made under key.
func LoadTextModel(key *PublicKey, data []byte) (*TextModel, error) {
	return create[TextModel](func(c *call, out **C.veilfit_text_model) status {
		return C.veilfit_text_model_load(c.use(key), bytesOf(data), length(data), out)
	})
}

// TextQuery seals and signs from one document to [TextSchema.MaxQueryDocuments], for [Store.ClassifyText]. The
// servers learn who asks, and how many documents there are.
func (o *Owner) TextQuery(schema *TextSchema, documents *Documents) ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_owner_text_query(c.use(o), c.use(schema), c.use(documents), out)
	})
}

// ClassifyText answers a query by an owner on the roster, for [Owner.TextLabels]. A link keeps the shares of the
// last model that it trained or used; opening any other takes about as long as training.
func (s *Store) ClassifyText(model *TextModel, query []byte) (*Task[[]byte], error) {
	return start(takeBytes, func(c *call, out **C.veilfit_task) status {
		return C.veilfit_store_classify_text(c.use(s), c.use(model), bytesOf(query), length(query), out)
	})
}

// TextLabels opens the answer to a query, and gives each document's class name. Any schema but the query's is
// refused.
func (o *Owner) TextLabels(schema *TextSchema, query, answer []byte) ([]string, error) {
	return getStrings(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_owner_text_label_names(c.use(o), c.use(schema), bytesOf(query), length(query),
			bytesOf(answer), length(answer), out)
	})
}
