package veilfit

// #include <veilfit.h>
import "C"

// A Store is the store's end of its links, which stay up between tasks. It drives every job, one at a time:
// starting a task while another runs fails with [ErrBusy]. A job that the rules forbid is [ErrRefused]: at once if the
// store's roster or an upload forbids it, and from the task if the lead does.
type Store struct{ h *handle[*C.veilfit_store] }

func (Store) free(p *C.veilfit_store) { C.veilfit_store_free(p) }

// Close frees it. A task that runs goes on.
func (s *Store) Close() error { return closeObject(s) }

// NewStore makes the server that roster lists as the store under identity. The roster needs a lead too.
func NewStore(identity *Identity, share *KeyShare, roster *Roster) (*Store, error) {
	return create[Store](func(c *call, out **C.veilfit_store) status {
		return C.veilfit_store_new(c.use(identity), c.use(share), c.use(roster), out)
	})
}

// SetRoster adopts a roster with other owners or rules, and the same servers. Links stay up.
func (s *Store) SetRoster(roster *Roster) error {
	return do(func(c *call) status {
		return C.veilfit_store_set_roster(c.use(s), c.use(roster))
	})
}

// Asker is the owner on the roster that signed a query of any kind, so that the host can decide whether to answer it.
func (s *Store) Asker(query []byte) (string, error) {
	return getString(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_store_asker(c.use(s), bytesOf(query), length(query), out)
	})
}

// Multiply multiplies two unpacked vectors element by element. Decimals add up.
func (s *Store) Multiply(x, y *Ciphertexts) (*Task[*Ciphertexts], error) {
	return start(takeCiphertexts, func(c *call, out **C.veilfit_task) status {
		return C.veilfit_store_multiply(c.use(s), c.use(x), c.use(y), out)
	})
}

// Compare encrypts -1 where x < y, 0 where they are equal, and 1 where x > y.
func (s *Store) Compare(x, y *Ciphertexts) (*Task[*Ciphertexts], error) {
	return start(takeCiphertexts, func(c *call, out **C.veilfit_task) status {
		return C.veilfit_store_compare(c.use(s), c.use(x), c.use(y), out)
	})
}

func takeCiphertexts(t *rawTask) (*Ciphertexts, error) {
	return create[Ciphertexts](func(c *call, out **C.veilfit_ciphertexts) status {
		return C.veilfit_task_take_ciphertexts(c.use(t), out)
	})
}

// CompareOpenly is [Store.Compare], but the store, and only the store, sees the results. With this it can find any
// value under the key, so the rule "jobs" must list "compare_openly", which by default it does not.
func (s *Store) CompareOpenly(x, y *Ciphertexts) (*Task[[]int8], error) {
	count, err := x.Len()
	if err != nil {
		return nil, err
	}
	take := func(t *rawTask) ([]int8, error) {
		return fill[int8](count, func(c *call, out *C.int8_t, count C.size_t) status {
			return C.veilfit_task_take_signs(c.use(t), out, count)
		})
	}
	return start(take, func(c *call, out **C.veilfit_task) status {
		return C.veilfit_store_compare_openly(c.use(s), c.use(x), c.use(y), out)
	})
}

// Logarithms is the result of [Store.Ln].
type Logarithms struct {
	// Values is ln x to within 2^-20, with 8 decimals, and 0 where x is not positive.
	Values *Ciphertexts
	// WasPositive is 1 where x is positive and 0 elsewhere. It is nil if the declared range is all positive.
	WasPositive *Ciphertexts
}

// Ln takes the natural logarithm of each value.
func (s *Store) Ln(x *Ciphertexts) (*Task[Logarithms], error) {
	return start(takeLogarithms, func(c *call, out **C.veilfit_task) status {
		return C.veilfit_store_ln(c.use(s), c.use(x), out)
	})
}

func takeLogarithms(t *rawTask) (Logarithms, error) {
	var wasPositive *C.veilfit_ciphertexts
	values, err := create[Ciphertexts](func(c *call, out **C.veilfit_ciphertexts) status {
		return C.veilfit_task_take_logarithms(c.use(t), out, &wasPositive)
	})
	return Logarithms{values, adopt[Ciphertexts](wasPositive)}, err
}

// Deliver makes a message that only the owner recipient can read, with [Owner.Open]. The subject, at most 1024
// bytes, says which result this is, so that the network cannot pass one off as another. The rule "jobs" must list
// "deliver", which by default it does not.
func (s *Store) Deliver(x *Ciphertexts, recipient, subject string) (*Task[[]byte], error) {
	return start(takeBytes, func(c *call, out **C.veilfit_task) status {
		return C.veilfit_store_deliver(c.use(s), c.use(x), c.text(recipient), c.text(subject), out)
	})
}

// A Node is a lead's or a plain node's end of its links.
type Node struct{ h *handle[*C.veilfit_node] }

func (Node) free(p *C.veilfit_node) { C.veilfit_node_free(p) }

// Close frees it. A task that runs goes on.
func (n *Node) Close() error { return closeObject(n) }

// NewNode makes the server that roster lists as a lead or a node under identity. It starts with an empty journal.
func NewNode(identity *Identity, share *KeyShare, roster *Roster) (*Node, error) {
	return create[Node](func(c *call, out **C.veilfit_node) status {
		return C.veilfit_node_new(c.use(identity), c.use(share), c.use(roster), out)
	})
}

// SetRoster adopts a roster with other owners or rules, and the same servers, even while serving. Links stay up.
func (n *Node) SetRoster(roster *Roster) error {
	return do(func(c *call) status {
		return C.veilfit_node_set_roster(c.use(n), c.use(roster))
	})
}

// Serve starts the task that serves every job. It never ends: a job that fails shows as a fault, and the node goes
// on to the next. At a lead, each job begins with an [EventJob].
func (n *Node) Serve() (*Task[struct{}], error) {
	return start(takeNothing, func(c *call, out **C.veilfit_task) status {
		return C.veilfit_node_serve(c.use(n), out)
	})
}

// An Owner is an owner's secrets, and the roster by which it knows the servers. It signs what it sends and needs
// no link. It signs the roster's name and rules into each upload.
type Owner struct{ h *handle[*C.veilfit_owner] }

func (Owner) free(p *C.veilfit_owner) { C.veilfit_owner_free(p) }

// Close frees it.
func (o *Owner) Close() error { return closeObject(o) }

// NewOwner makes the owner that roster lists under identity. The roster need list no other owner.
func NewOwner(identity *Identity, key *OwnerSecretKey, roster *Roster) (*Owner, error) {
	return create[Owner](func(c *call, out **C.veilfit_owner) status {
		return C.veilfit_owner_new(c.use(identity), c.use(key), c.use(roster), out)
	})
}

// Name is its name on the roster.
func (o *Owner) Name() (string, error) {
	return getString(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_owner_name(c.use(o), out)
	})
}

// Open gives the values in a delivery, if the store signed it for this owner under this subject.
func (o *Owner) Open(delivery []byte, subject string) (*Plaintexts, error) {
	return create[Plaintexts](func(c *call, out **C.veilfit_plaintexts) status {
		return C.veilfit_owner_open(c.use(o), bytesOf(delivery), length(delivery), c.text(subject), out)
	})
}
