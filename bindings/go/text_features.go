package veilfit

// #include <veilfit.h>
import "C"

const (
	// DefaultBuckets is the number of hashed buckets to use unless there is a reason for another.
	DefaultBuckets = C.VEILFIT_DEFAULT_BUCKETS
	// MaxDocumentWords is the most tokens that one document may count.
	MaxDocumentWords = C.VEILFIT_MAX_DOCUMENT_WORDS
)

// Tokenise gives the tokens that text counts as, after NFKC and lower case: each run of letters, marks, digits
// and _. A run of Han or another unspaced script gives its single characters and adjacent pairs instead.
func Tokenise(text string) ([]string, error) {
	return getStrings(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_text_tokenise(chars(text), c.size(len(text)), out)
	})
}

// TextFeatures is the public rule that turns a document into counts.
type TextFeatures struct {
	h *handle[*C.veilfit_text_features]
}

func (TextFeatures) free(p *C.veilfit_text_features) { C.veilfit_text_features_free(p) }

// Close frees it.
func (f *TextFeatures) Close() error { return closeObject(f) }

// HashedFeatures hashes each token to one of 1 to 1,048,576 buckets, so that no word list is ever published.
func HashedFeatures(buckets int) (*TextFeatures, error) {
	return create[TextFeatures](func(c *call, out **C.veilfit_text_features) status {
		return C.veilfit_text_features_hashed(c.size(buckets), out)
	})
}

// VocabularyFeatures gives each of these public words a bucket, in this order, and drops other tokens. Words that
// are the same after normalising share the first one's bucket. One that is not a single token is refused.
func VocabularyFeatures(words []string) (*TextFeatures, error) {
	return create[TextFeatures](func(c *call, out **C.veilfit_text_features) status {
		return C.veilfit_text_features_vocabulary(c.texts(words), length(words), out)
	})
}

// CountedFeatures leaves the counting to the host, into this many buckets.
func CountedFeatures(buckets int) (*TextFeatures, error) {
	return create[TextFeatures](func(c *call, out **C.veilfit_text_features) status {
		return C.veilfit_text_features_counted(c.size(buckets), out)
	})
}

// Buckets is the number of buckets.
func (f *TextFeatures) Buckets() (int, error) {
	return getInt(func(c *call, out *C.size_t) status {
		return C.veilfit_text_features_buckets(c.use(f), out)
	})
}

// Documents is documents to upload or to ask about. Only their counts are kept.
type Documents struct{ h *handle[*C.veilfit_documents] }

func (Documents) free(p *C.veilfit_documents) { C.veilfit_documents_free(p) }

// Close wipes the counts.
func (d *Documents) Close() error { return closeObject(d) }

// NewDocuments makes a list that starts with these texts, if any.
func NewDocuments(features *TextFeatures, texts ...string) (*Documents, error) {
	d, err := create[Documents](func(c *call, out **C.veilfit_documents) status {
		return C.veilfit_documents_new(c.use(features), out)
	})
	if err == nil && len(texts) > 0 {
		err = d.AddTexts(texts...)
	}
	if err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// AddTexts adds documents, each at most 64 MiB of UTF-8: all of them, or none if one is refused.
func (d *Documents) AddTexts(texts ...string) error {
	lens := make([]int, len(texts))
	for i, text := range texts {
		lens[i] = len(text)
	}
	return do(func(c *call) status {
		return C.veilfit_documents_add_texts(c.use(d), c.countedTexts(texts), first[C.size_t](lens), length(texts))
	})
}

// AddCounts adds documents that the host has counted, each a map from bucket to count: all of them, or none if one
// is refused.
func (d *Documents) AddCounts(documents ...map[uint32]uint32) error {
	var buckets, counts []uint32
	lens := make([]int, len(documents))
	for i, document := range documents {
		lens[i] = len(document)
		for bucket, count := range document {
			buckets, counts = append(buckets, bucket), append(counts, count)
		}
	}
	return do(func(c *call) status {
		return C.veilfit_documents_add_counts(c.use(d), first[C.uint32_t](buckets), first[C.uint32_t](counts),
			length(buckets), first[C.size_t](lens), length(lens))
	})
}

// Truncate drops the documents after the first count.
func (d *Documents) Truncate(count int) error {
	return do(func(c *call) status {
		return C.veilfit_documents_truncate(c.use(d), c.size(count))
	})
}

// Len is the number of documents.
func (d *Documents) Len() (int, error) {
	return getInt(func(c *call, out *C.size_t) status {
		return C.veilfit_documents_len(c.use(d), out)
	})
}

// Words is the number of tokens counted in all documents.
func (d *Documents) Words() (uint64, error) {
	return getUint64(func(c *call, out *C.uint64_t) status {
		return C.veilfit_documents_words(c.use(d), out)
	})
}

// A TextSchema is the public classes, features and bounds of a text classifier.
type TextSchema struct {
	h *handle[*C.veilfit_text_schema]
}

func (TextSchema) free(p *C.veilfit_text_schema) { C.veilfit_text_schema_free(p) }

// Close frees it.
func (s *TextSchema) Close() error { return closeObject(s) }

// NewTextSchema takes 1 to 1024 class names, and sorts them bytewise: a tie goes to the first.
//
// The store will hold at most maxUploads uploads at once. In one upload, a class has at most maxCount documents,
// and at most maxCount tokens in any one bucket. The product of the two may be up to 2^48; a smaller one makes
// uploads shorter and training faster.
func NewTextSchema(classes []string, features *TextFeatures, maxUploads, maxCount uint64) (*TextSchema, error) {
	return create[TextSchema](func(c *call, out **C.veilfit_text_schema) status {
		return C.veilfit_text_schema_new(c.texts(classes), length(classes), c.use(features),
			C.uint64_t(maxUploads), C.uint64_t(maxCount), out)
	})
}

// Classes is the class names, sorted.
func (s *TextSchema) Classes() ([]string, error) {
	return getStrings(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_text_schema_classes(c.use(s), out)
	})
}

// Features is how documents become counts.
func (s *TextSchema) Features() (*TextFeatures, error) {
	return create[TextFeatures](func(c *call, out **C.veilfit_text_features) status {
		return C.veilfit_text_schema_features(c.use(s), out)
	})
}

// MaxUploads is the most uploads that a corpus holds at once.
func (s *TextSchema) MaxUploads() (uint64, error) {
	return getUint64(func(c *call, out *C.uint64_t) status {
		return C.veilfit_text_schema_max_uploads(c.use(s), out)
	})
}

// MaxCount is the greatest count in one upload.
func (s *TextSchema) MaxCount() (uint64, error) {
	return getUint64(func(c *call, out *C.uint64_t) status {
		return C.veilfit_text_schema_max_count(c.use(s), out)
	})
}

// MaxQueryDocuments is the most documents in one query: 1,024 with the default buckets.
func (s *TextSchema) MaxQueryDocuments() (int, error) {
	return getInt(func(c *call, out *C.size_t) status {
		return C.veilfit_text_schema_max_query_documents(c.use(s), out)
	})
}

// MarshalBinary gives the saved form.
func (s *TextSchema) MarshalBinary() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_text_schema_save(c.use(s), out)
	})
}

// UnmarshalBinary reads the saved form.
func (s *TextSchema) UnmarshalBinary(data []byte) error { return unmarshal(s, LoadTextSchema, data) }

// LoadTextSchema reads the saved form.
func LoadTextSchema(data []byte) (*TextSchema, error) {
	return create[TextSchema](func(c *call, out **C.veilfit_text_schema) status {
		return C.veilfit_text_schema_load(bytesOf(data), length(data), out)
	})
}
