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

// A PublicIdentity is the public half of an identity.
type PublicIdentity struct {
	h *handle[*C.veilfit_public_identity]
}

func (PublicIdentity) free(p *C.veilfit_public_identity) { C.veilfit_public_identity_free(p) }

// Close frees it.
func (id *PublicIdentity) Close() error { return closeObject(id) }

// Equal says whether both are of one party. Their saved forms and fingerprints still differ if only one is from
// format 1, which a saved federation has.
func (id *PublicIdentity) Equal(other *PublicIdentity) (bool, error) {
	equal, err := get(func(c *call, out *C.bool) status {
		return C.veilfit_public_identity_equals(c.use(id), c.use(other), out)
	})
	return bool(equal), err
}

// Fingerprint is a short text by which people can tell this identity from any other.
func (id *PublicIdentity) Fingerprint() (string, error) {
	return getString(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_public_identity_fingerprint(c.use(id), out)
	})
}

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

// A Role is what a party does. All but owners are servers.
type Role uint32

const (
	// RoleStore keeps the ciphertexts and drives every job.
	RoleStore Role = C.VEILFIT_ROLE_STORE
	// RoleLead is a node that can also compute with the store and combine partial decryptions.
	RoleLead Role = C.VEILFIT_ROLE_LEAD
	// RoleNode keeps a key share and makes partial decryptions for a lead.
	RoleNode Role = C.VEILFIT_ROLE_NODE
	// RoleOwner has data or a query.
	RoleOwner Role = C.VEILFIT_ROLE_OWNER
)

// A Party is one entry of a roster.
type Party struct {
	Name     string
	Role     Role
	Identity *PublicIdentity
}

// A Roster is the names, roles and identities of the parties under one key, and the rules that they work by. A
// party's name is 1 to 255 bytes without control characters. The saved form is not signed, so it must reach each party
// by a trusted route, or its [Roster.Fingerprint] must.
type Roster struct{ h *handle[*C.veilfit_roster] }

func (Roster) free(p *C.veilfit_roster) { C.veilfit_roster_free(p) }

// Close frees it.
func (r *Roster) Close() error { return closeObject(r) }

// NewRoster makes an empty roster for key, with no name and the default rules.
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

// Name is what the parties call their purpose. It is empty until it is set.
func (r *Roster) Name() (string, error) {
	return getString(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_roster_name(c.use(r), out)
	})
}

// SetName sets the name, at most 255 bytes. Uploads, queries, withdrawals and encrypted results are good for rosters
// of one name only, so give each purpose under a key its own.
func (r *Roster) SetName(name string) error {
	return do(func(c *call) status {
		return C.veilfit_roster_set_name(c.use(r), c.text(name))
	})
}

// Rules gives the rules, as a JSON object with every rule spelled out.
func (r *Roster) Rules() (string, error) {
	return getString(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_roster_rules(c.use(r), out)
	})
}

// SetRules replaces all the rules by a JSON object. A rule that is left out has its default, and an unknown one is
// refused. An upload keeps the rules that it was made under.
func (r *Roster) SetRules(json string) error {
	return do(func(c *call) status {
		return C.veilfit_roster_set_rules(c.use(r), chars(json), C.size_t(len(json)))
	})
}

// UnrestrictedRules gives rules that forbid nothing, for a trial in which one party holds all the data anyway.
func UnrestrictedRules() (string, error) {
	return getString(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_roster_unrestricted_rules(out)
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

// RevokeOwner takes an owner off the roster. Servers learn of it through their SetRoster, and runs then leave out
// its uploads.
func (r *Roster) RevokeOwner(name string) error {
	return do(func(c *call) status {
		return C.veilfit_roster_revoke_owner(c.use(r), c.text(name))
	})
}

// Party finds the party of that name.
func (r *Roster) Party(name string) (Party, error) {
	var role C.veilfit_role
	identity, err := create[PublicIdentity](func(c *call, out **C.veilfit_public_identity) status {
		return C.veilfit_roster_party(c.use(r), c.text(name), &role, out)
	})
	if err != nil {
		return Party{}, err
	}
	return Party{name, Role(role), identity}, nil
}

// Parties lists the servers in the order added, then the owners by name.
func (r *Roster) Parties() ([]Party, error) {
	names, err := getStrings(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_roster_parties(c.use(r), out)
	})
	if err != nil {
		return nil, err
	}
	parties := make([]Party, len(names))
	for i, name := range names {
		if parties[i], err = r.Party(name); err != nil {
			return nil, err
		}
	}
	return parties, nil
}

// Fingerprint is a short text by which people can check that they hold the same roster, rules included.
func (r *Roster) Fingerprint() (string, error) {
	return getString(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_roster_fingerprint(c.use(r), out)
	})
}

// Listing is JSON for people to read: the name, the fingerprint, the key's id, the rules and the parties.
func (r *Roster) Listing() (string, error) {
	return getString(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_roster_to_json(c.use(r), out)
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
