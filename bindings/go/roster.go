package veilfit

// #include <veilfit.h>
import "C"

// An Identity is a party's secret keys for signing and for opening links.
type Identity struct{ h *handle[*C.veilfit_identity] }

func (Identity) free(p *C.veilfit_identity) { C.veilfit_identity_free(p) }

// Close wipes the keys, once nothing uses them any more.
func (id *Identity) Close() error { return closeObject(id) }

// GenerateIdentity makes an identity from the system's random generator.
func GenerateIdentity() (*Identity, error) {
	return create[Identity](func(c *call, out **C.veilfit_identity) status {
		return C.veilfit_identity_generate(out)
	})
}

// Public is the half that goes on a roster.
func (id *Identity) Public() (*PublicIdentity, error) {
	return create[PublicIdentity](func(c *call, out **C.veilfit_public_identity) status {
		return C.veilfit_identity_public(c.use(id), out)
	})
}

// MarshalBinary gives the saved form. It is secret and not encrypted.
func (id *Identity) MarshalBinary() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_identity_save(c.use(id), out)
	})
}

// UnmarshalBinary reads the saved form.
func (id *Identity) UnmarshalBinary(data []byte) error { return unmarshal(id, LoadIdentity, data) }

// LoadIdentity reads the saved form.
func LoadIdentity(data []byte) (*Identity, error) {
	return create[Identity](func(c *call, out **C.veilfit_identity) status {
		return C.veilfit_identity_load(bytesOf(data), length(data), out)
	})
}

// A PublicIdentity is the public half of an identity. Equal ones have equal saved forms.
type PublicIdentity struct {
	h *handle[*C.veilfit_public_identity]
}

func (PublicIdentity) free(p *C.veilfit_public_identity) { C.veilfit_public_identity_free(p) }

// Close frees it.
func (id *PublicIdentity) Close() error { return closeObject(id) }

// MarshalBinary gives the saved form.
func (id *PublicIdentity) MarshalBinary() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_public_identity_save(c.use(id), out)
	})
}

// UnmarshalBinary reads the saved form.
func (id *PublicIdentity) UnmarshalBinary(data []byte) error {
	return unmarshal(id, LoadPublicIdentity, data)
}

// LoadPublicIdentity reads the saved form.
func LoadPublicIdentity(data []byte) (*PublicIdentity, error) {
	return create[PublicIdentity](func(c *call, out **C.veilfit_public_identity) status {
		return C.veilfit_public_identity_load(bytesOf(data), length(data), out)
	})
}

// A Role is what a server does.
type Role uint32

const (
	// RoleStore keeps the ciphertexts and drives every job.
	RoleStore Role = C.VEILFIT_ROLE_STORE
	// RoleLead is a node that can also compute with the store and combine partial decryptions.
	RoleLead Role = C.VEILFIT_ROLE_LEAD
	// RoleNode keeps a key share and makes partial decryptions for a lead.
	RoleNode Role = C.VEILFIT_ROLE_NODE
)

// A Roster is the names, roles and identities of the parties under one key. A name is 1 to 255 bytes without
// control characters. Its saved form is not signed, so it must reach each party by a trusted route.
type Roster struct{ h *handle[*C.veilfit_roster] }

func (Roster) free(p *C.veilfit_roster) { C.veilfit_roster_free(p) }

// Close frees it.
func (r *Roster) Close() error { return closeObject(r) }

// NewRoster makes an empty roster for key.
func NewRoster(key *PublicKey) (*Roster, error) {
	return create[Roster](func(c *call, out **C.veilfit_roster) status {
		return C.veilfit_roster_new(c.use(key), out)
	})
}

// Clone makes a copy that changes independently.
func (r *Roster) Clone() (*Roster, error) {
	return create[Roster](func(c *call, out **C.veilfit_roster) status {
		return C.veilfit_roster_clone(c.use(r), out)
	})
}

// AddServer adds a server, up to 64 in all. The store tries the leads in the order added.
func (r *Roster) AddServer(name string, role Role, identity *PublicIdentity) error {
	return do(func(c *call) status {
		return C.veilfit_roster_add_server(c.use(r), c.text(name), C.uint32_t(role), c.use(identity))
	})
}

// AddOwner adds an owner, up to 1,000,000 in all, with the key that its results are encrypted under.
func (r *Roster) AddOwner(name string, identity *PublicIdentity, key *OwnerPublicKey) error {
	return do(func(c *call) status {
		return C.veilfit_roster_add_owner(c.use(r), c.text(name), c.use(identity), c.use(key))
	})
}

// RevokeOwner takes an owner off the roster. Servers learn of it through their SetRoster.
func (r *Roster) RevokeOwner(name string) error {
	return do(func(c *call) status {
		return C.veilfit_roster_revoke_owner(c.use(r), c.text(name))
	})
}

// MarshalBinary gives the saved form.
func (r *Roster) MarshalBinary() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_roster_save(c.use(r), out)
	})
}

// UnmarshalBinary reads the saved form.
func (r *Roster) UnmarshalBinary(data []byte) error { return unmarshal(r, LoadRoster, data) }

// LoadRoster reads the saved form.
func LoadRoster(data []byte) (*Roster, error) {
	return create[Roster](func(c *call, out **C.veilfit_roster) status {
		return C.veilfit_roster_load(bytesOf(data), length(data), out)
	})
}
