package veilfit

// #include <veilfit.h>
import "C"

// GenerateUnsplittableKey makes a key of 2048, 3072 or 4096 bits that one party keeps whole, such as an
// organisation's. It needs no safe primes, so it is made far sooner, but it cannot be split.
func GenerateUnsplittableKey(bits int) (*SecretKey, error) {
	return create[SecretKey](func(c *call, out **C.veilfit_secret_key) status {
		return C.veilfit_secret_key_generate_unsplittable(c.size(bits), out)
	})
}

// A Federation is the server and the organisations of a secure sum, with their identities and keys. A name is 1 to
// 255 bytes without control characters. No name, identity or key may appear twice.
type Federation struct {
	h *handle[*C.veilfit_federation]
}

func (Federation) free(p *C.veilfit_federation) { C.veilfit_federation_free(p) }

// Close frees it.
func (f *Federation) Close() error { return closeObject(f) }

// NewFederation makes a federation with this server and no organisations yet.
func NewFederation(server string, identity *PublicIdentity) (*Federation, error) {
	return create[Federation](func(c *call, out **C.veilfit_federation) status {
		return C.veilfit_federation_new(c.text(server), c.use(identity), out)
	})
}

// Add adds an organisation, up to 1000. A run needs three or more. The order of adding makes no difference.
func (f *Federation) Add(name string, identity *PublicIdentity, key *PublicKey) error {
	return do(func(c *call) status {
		return C.veilfit_federation_add(c.use(f), c.text(name), c.use(identity), c.use(key))
	})
}

// Names is the server's name, then the organisations' names, sorted bytewise.
func (f *Federation) Names() ([]string, error) {
	return getStrings(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_federation_names(c.use(f), out)
	})
}

// Identity is the identity of the server or of an organisation.
func (f *Federation) Identity(name string) (*PublicIdentity, error) {
	return create[PublicIdentity](func(c *call, out **C.veilfit_public_identity) status {
		return C.veilfit_federation_identity(c.use(f), c.text(name), out)
	})
}

// Key is an organisation's key.
func (f *Federation) Key(name string) (*PublicKey, error) {
	return create[PublicKey](func(c *call, out **C.veilfit_public_key) status {
		return C.veilfit_federation_key(c.use(f), c.text(name), out)
	})
}

// MarshalBinary gives the saved form. It is not signed, so it must reach each party by a trusted route.
func (f *Federation) MarshalBinary() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_federation_save(c.use(f), out)
	})
}

// UnmarshalBinary reads the saved form.
func (f *Federation) UnmarshalBinary(data []byte) error { return unmarshal(f, LoadFederation, data) }

// LoadFederation reads the saved form, and checks every key in it.
func LoadFederation(data []byte) (*Federation, error) {
	return create[Federation](func(c *call, out **C.veilfit_federation) status {
		return C.veilfit_federation_load(bytesOf(data), length(data), out)
	})
}

// An Organisation is one member of a federation, with its secrets. Its tasks may overlap, each on a [Network] of its
// own, and their only peer is the server.
type Organisation struct {
	h *handle[*C.veilfit_organisation]
}

func (Organisation) free(p *C.veilfit_organisation) { C.veilfit_organisation_free(p) }

// Close wipes its secrets, once nothing uses them any more.
func (o *Organisation) Close() error { return closeObject(o) }

// NewOrganisation makes the organisation that federation lists under identity and key. This is its consent to that
// roster: it takes part in no run under any other.
func NewOrganisation(identity *Identity, key *SecretKey, federation *Federation) (*Organisation, error) {
	return create[Organisation](func(c *call, out **C.veilfit_organisation) status {
		return C.veilfit_organisation_new(c.use(identity), c.use(key), c.use(federation), out)
	})
}

// Name is its name in the federation.
func (o *Organisation) Name() (string, error) {
	return getString(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_organisation_name(c.use(o), out)
	})
}

// Sum adds values to those of every other organisation, element by element, and gives the exact sum. All must give
// the same range and length.
func (o *Organisation) Sum(values *Plaintexts) (*Task[*Plaintexts], error) {
	return start(takeSum, func(c *call, out **C.veilfit_task) status {
		return C.veilfit_organisation_sum(c.use(o), c.use(values), out)
	})
}

// An Aggregator is the server of a federation. It relays seeds that it cannot read and adds vectors that are masked.
// If an organisation drops out, the run ends for everyone with an [ErrPeerGone] that names it.
type Aggregator struct {
	h *handle[*C.veilfit_aggregator]
}

func (Aggregator) free(p *C.veilfit_aggregator) { C.veilfit_aggregator_free(p) }

// Close frees it.
func (a *Aggregator) Close() error { return closeObject(a) }

// NewAggregator makes the server that federation lists under identity.
func NewAggregator(identity *Identity, federation *Federation) (*Aggregator, error) {
	return create[Aggregator](func(c *call, out **C.veilfit_aggregator) status {
		return C.veilfit_aggregator_new(c.use(identity), c.use(federation), out)
	})
}

// Sum serves one [Organisation.Sum] of count values in r, and gives the sum too.
func (a *Aggregator) Sum(r *Range, count int) (*Task[*Plaintexts], error) {
	return start(takeSum, func(c *call, out **C.veilfit_task) status {
		return C.veilfit_aggregator_sum(c.use(a), c.use(r), c.size(count), out)
	})
}

func takeSum(t *rawTask) (*Plaintexts, error) {
	return create[Plaintexts](func(c *call, out **C.veilfit_plaintexts) status {
		return C.veilfit_task_take_sum(c.use(t), out)
	})
}
