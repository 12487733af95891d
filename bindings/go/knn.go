package veilfit

// #include <veilfit.h>
import "C"

// The names by which the two sides of kNN know their peers, as in [Network.Attach].
const (
	KNNClientName = "client"
	KNNOwnerName  = "model owner"
)

// A KNNModel is a model owner's training set, prepared for any number of clients. The tasks that serve them share it.
type KNNModel struct{ h *handle[*C.veilfit_knn_model] }

func (KNNModel) free(p *C.veilfit_knn_model) { C.veilfit_knn_model_free(p) }

// Close frees it.
func (m *KNNModel) Close() error { return closeObject(m) }

// NewKNNModel encrypts labelled rows, of which the k nearest to a query will vote. It refuses a k above 1024 or the
// number of rows, an empty cell in a numeric column, and a schema whose distances are too wide to be exact.
func NewKNNModel(rows *Rows, k int) (*KNNModel, error) {
	return create[KNNModel](func(c *call, out **C.veilfit_knn_model) status {
		return C.veilfit_knn_model_new(c.use(rows), c.size(k), out)
	})
}

// Schema is the schema of its rows, which clients need too.
func (m *KNNModel) Schema() (*TableSchema, error) {
	return create[TableSchema](func(c *call, out **C.veilfit_table_schema) status {
		return C.veilfit_knn_model_schema(c.use(m), out)
	})
}

// Rows is the number of training rows.
func (m *KNNModel) Rows() (int, error) {
	return getInt(func(c *call, out *C.size_t) status { return C.veilfit_knn_model_rows(c.use(m), out) })
}

// K is the number of neighbours that vote.
func (m *KNNModel) K() (int, error) {
	return getInt(func(c *call, out *C.size_t) status { return C.veilfit_knn_model_k(c.use(m), out) })
}

// Serve gives the task that answers client, and nobody else. Calling it is how the owner lets a client in, and
// stopping the task shuts it out. Its peer is [KNNClientName].
//
// Each group of queries begins with an [EventJob]. One that fails is a fault, and the task goes on. It ends when the
// client is gone, with [ErrPeerGone]. Any number of these tasks may run at once, each on a [Network] of its own.
func (m *KNNModel) Serve(owner *Identity, client *PublicIdentity) (*Task[struct{}], error) {
	return start(takeNothing, func(c *call, out **C.veilfit_task) status {
		return C.veilfit_knn_model_serve(c.use(m), c.use(owner), c.use(client), out)
	})
}

// Save gives the saved form, encrypted so that only owner can load it.
func (m *KNNModel) Save(owner *Identity) ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_knn_model_save(c.use(m), c.use(owner), out)
	})
}

// LoadKNNModel reads a form that owner saved.
func LoadKNNModel(owner *Identity, data []byte) (*KNNModel, error) {
	return create[KNNModel](func(c *call, out **C.veilfit_knn_model) status {
		return C.veilfit_knn_model_load(c.use(owner), bytesOf(data), length(data), out)
	})
}

// A KNNClient is a client's end of its link to one model owner. It runs one task at a time.
type KNNClient struct {
	raw    *rawKNNClient
	labels []string
}

type rawKNNClient struct {
	h *handle[*C.veilfit_knn_client]
}

func (rawKNNClient) free(p *C.veilfit_knn_client) { C.veilfit_knn_client_free(p) }

// Close frees it.
func (k *KNNClient) Close() error {
	if k == nil {
		return nil
	}
	return closeObject(k.raw)
}

// NewKNNClient makes a client that talks to owner and nobody else, and only if that has a model with this schema.
func NewKNNClient(identity *Identity, owner *PublicIdentity, schema *TableSchema) (*KNNClient, error) {
	labels, err := schema.Labels()
	if err != nil {
		return nil, err
	}
	raw, err := create[rawKNNClient](func(c *call, out **C.veilfit_knn_client) status {
		return C.veilfit_knn_client_new(c.use(identity), c.use(owner), c.use(schema), out)
	})
	if err != nil {
		return nil, err
	}
	return &KNNClient{raw, labels}, nil
}

// Classify asks for each row's label. The task's peer is [KNNOwnerName], who learns how many rows there are. The
// first task on a link fetches the encrypted training set.
func (k *KNNClient) Classify(queries *Rows) (*Task[[]string], error) {
	if k == nil {
		return nil, errorf(ErrInvalidArgument, "the %T is nil", k)
	}
	count, err := queries.Len()
	if err != nil {
		return nil, err
	}
	take := func(t *rawTask) ([]string, error) {
		return fillLabels(k.labels, count, func(c *call, out *C.size_t, count C.size_t) status {
			return C.veilfit_task_take_knn_labels(c.use(t), out, count)
		})
	}
	return start(take, func(c *call, out **C.veilfit_task) status {
		return C.veilfit_knn_client_classify(c.use(k.raw), c.use(queries), out)
	})
}
