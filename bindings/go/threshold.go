package veilfit

// #include <veilfit.h>
import "C"

const maxHolders = 64

// Split deals shares 1 to holders, any threshold of which decrypt together (2 <= threshold <= holders <= 64).
func (k *SecretKey) Split(threshold, holders int) ([]*KeyShare, error) {
	if holders > maxHolders {
		return nil, errorf(ErrInvalidArgument, "a key has at most %d holders, not %d", maxHolders, holders)
	}
	var dealt [maxHolders]*C.veilfit_key_share
	err := do(func(c *call) status {
		return C.veilfit_secret_key_split(c.use(k), c.size(threshold), c.size(holders), &dealt[0])
	})
	if err != nil {
		return nil, err
	}
	shares := make([]*KeyShare, holders)
	for i := range shares {
		shares[i] = adopt[KeyShare](dealt[i])
	}
	return shares, nil
}

// Combine decrypts x from enough holders' partial decryptions, in any order. A wrong one never gives a wrong
// value: it is an error, or is passed over if there is one to spare. faulty lists the shares passed over, by index.
func (k *PublicKey) Combine(x *Ciphertexts, partials ...*Partial) (values *Plaintexts, faulty []int, err error) {
	var mask C.uint64_t
	values, err = create[Plaintexts](func(c *call, out **C.veilfit_plaintexts) status {
		return C.veilfit_public_key_combine(c.use(k), c.use(x), c.useAll(partials), length(partials), out, &mask)
	})
	for i := range maxHolders {
		if mask>>i&1 != 0 {
			faulty = append(faulty, i+1)
		}
	}
	return values, faulty, err
}

// A KeyShare is one holder's share of the secret key.
type KeyShare struct{ h *handle[*C.veilfit_key_share] }

func (KeyShare) free(p *C.veilfit_key_share) { C.veilfit_key_share_free(p) }

// Close wipes the share, once nothing uses it any more.
func (s *KeyShare) Close() error { return closeObject(s) }

// PublicKey is the key that every party shares.
func (s *KeyShare) PublicKey() (*PublicKey, error) {
	return create[PublicKey](func(c *call, out **C.veilfit_public_key) status {
		return C.veilfit_key_share_public_key(c.use(s), out)
	})
}

// Index is which share this is, from 1.
func (s *KeyShare) Index() (int, error) {
	return getInt(func(c *call, out *C.size_t) status {
		return C.veilfit_key_share_index(c.use(s), out)
	})
}

// Threshold is how many holders it takes to decrypt.
func (s *KeyShare) Threshold() (int, error) {
	return getInt(func(c *call, out *C.size_t) status {
		return C.veilfit_key_share_threshold(c.use(s), out)
	})
}

// Holders is how many shares were dealt.
func (s *KeyShare) Holders() (int, error) {
	return getInt(func(c *call, out *C.size_t) status {
		return C.veilfit_key_share_holders(c.use(s), out)
	})
}

// Partial is this holder's part in decrypting x. Whoever gathers enough parts reads it.
func (s *KeyShare) Partial(x *Ciphertexts) (*Partial, error) {
	return create[Partial](func(c *call, out **C.veilfit_partial) status {
		return C.veilfit_key_share_partial(c.use(s), c.use(x), out)
	})
}

// MarshalBinary gives the saved form. It is secret and not encrypted.
func (s *KeyShare) MarshalBinary() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_key_share_save(c.use(s), out)
	})
}

// UnmarshalBinary reads the saved form.
func (s *KeyShare) UnmarshalBinary(data []byte) error { return unmarshal(s, LoadKeyShare, data) }

// LoadKeyShare reads the saved form.
func LoadKeyShare(data []byte) (*KeyShare, error) {
	return create[KeyShare](func(c *call, out **C.veilfit_key_share) status {
		return C.veilfit_key_share_load(bytesOf(data), length(data), out)
	})
}

// A Partial is one holder's partial decryption of one vector.
type Partial struct{ h *handle[*C.veilfit_partial] }

func (Partial) free(p *C.veilfit_partial) { C.veilfit_partial_free(p) }

// Close frees it.
func (p *Partial) Close() error { return closeObject(p) }

// Index is the index of the share that made it.
func (p *Partial) Index() (int, error) {
	return getInt(func(c *call, out *C.size_t) status {
		return C.veilfit_partial_index(c.use(p), out)
	})
}

// MarshalBinary gives the saved form.
func (p *Partial) MarshalBinary() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_partial_save(c.use(p), out)
	})
}

// LoadPartial reads a saved form that was made under key.
func LoadPartial(key *PublicKey, data []byte) (*Partial, error) {
	return create[Partial](func(c *call, out **C.veilfit_partial) status {
		return C.veilfit_partial_load(c.use(key), bytesOf(data), length(data), out)
	})
}
