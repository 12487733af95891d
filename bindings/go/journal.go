package veilfit

// #include <veilfit.h>
import "C"

// A Journal is a lead's record of runs, queries and withdrawals, which budgets rest on. Its host should save it in
// [Network.Admit] and after each withdrawal, and give it back to the node after a restart. Any number of goroutines
// may use it at once, even while its node serves.
type Journal struct{ h *handle[*C.veilfit_journal] }

func (Journal) free(p *C.veilfit_journal) { C.veilfit_journal_free(p) }

// Close frees it. A node that uses it goes on.
func (j *Journal) Close() error { return closeObject(j) }

// NewJournal makes an empty journal for jobs under key.
func NewJournal(key *PublicKey) (*Journal, error) {
	return create[Journal](func(c *call, out **C.veilfit_journal) status {
		return C.veilfit_journal_new(c.use(key), out)
	})
}

// Withdraw records what [Owner.Withdrawal] made, if an owner on roster signed it. From then on every run with that
// upload is refused. Recording it twice does no harm.
func (j *Journal) Withdraw(roster *Roster, withdrawal []byte) (UploadID, error) {
	return getUploadID(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_journal_withdraw(c.use(j), c.use(roster), bytesOf(withdrawal), length(withdrawal), out)
	})
}

// Listing is JSON for people to read: the runs in order, each asker's rows, and the withdrawals.
func (j *Journal) Listing() (string, error) {
	return getString(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_journal_to_json(c.use(j), out)
	})
}

// MarshalBinary gives the saved form.
func (j *Journal) MarshalBinary() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_journal_save(c.use(j), out)
	})
}

// LoadJournal reads a saved form that was made under key.
func LoadJournal(key *PublicKey, data []byte) (*Journal, error) {
	return create[Journal](func(c *call, out **C.veilfit_journal) status {
		return C.veilfit_journal_load(c.use(key), bytesOf(data), length(data), out)
	})
}

// Journal is the journal that this node's jobs are checked against and counted in. It is not a copy, and changes
// with them.
func (n *Node) Journal() (*Journal, error) {
	return create[Journal](func(c *call, out **C.veilfit_journal) status {
		return C.veilfit_node_journal(c.use(n), out)
	})
}

// SetJournal uses journal from the next job on: a saved one after a restart, or one that all of a lead's nodes share.
//
// With this the host takes on saving it. Until then a lead refuses any job that has a budget, since a restart would
// renew that.
func (n *Node) SetJournal(journal *Journal) error {
	return do(func(c *call) status {
		return C.veilfit_node_set_journal(c.use(n), c.use(journal))
	})
}

// Withdrawal is a signed message that takes back every upload that this owner has made, or will make, under id.
//
// Give it to each lead, for [Journal.Withdraw], and not only to the store: a lead that has it refuses the upload
// whatever the store does. Results of earlier runs still reflect the upload.
func (o *Owner) Withdrawal(id string) ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_owner_withdrawal(c.use(o), c.text(id), out)
	})
}
