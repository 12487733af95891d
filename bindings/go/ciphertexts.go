package veilfit

// #include <veilfit.h>
import "C"

// Ciphertexts is a vector of encrypted numbers. Its length and range are public. Each operation derives the range
// of its result and fails if that would not fit. A result is refreshed before it leaves the library.
type Ciphertexts struct {
	h *handle[*C.veilfit_ciphertexts]
}

func (Ciphertexts) free(p *C.veilfit_ciphertexts) { C.veilfit_ciphertexts_free(p) }

// Close frees it.
func (x *Ciphertexts) Close() error { return closeObject(x) }

// Len is the number of values.
func (x *Ciphertexts) Len() (int, error) {
	return getInt(func(c *call, out *C.size_t) status {
		return C.veilfit_ciphertexts_len(c.use(x), out)
	})
}

// Range is the range that every value lies in.
func (x *Ciphertexts) Range() (*Range, error) {
	return create[Range](func(c *call, out **C.veilfit_range) status {
		return C.veilfit_ciphertexts_range(c.use(x), out)
	})
}

// Key is the shared key.
func (x *Ciphertexts) Key() (*PublicKey, error) {
	return create[PublicKey](func(c *call, out **C.veilfit_public_key) status {
		return C.veilfit_ciphertexts_key(c.use(x), out)
	})
}

// Owner is the key of the owner who can decrypt this vector alone, or nil if there is none.
func (x *Ciphertexts) Owner() (*OwnerPublicKey, error) {
	return create[OwnerPublicKey](func(c *call, out **C.veilfit_owner_public_key) status {
		return C.veilfit_ciphertexts_owner(c.use(x), out)
	})
}

// IsPacked reports whether the values sit in slots.
func (x *Ciphertexts) IsPacked() (bool, error) {
	packed, err := get(func(c *call, out *C.bool) status {
		return C.veilfit_ciphertexts_is_packed(c.use(x), out)
	})
	return bool(packed), err
}

// Add is x + y, element by element. The result has the larger number of decimals, and stays under an owner's key
// only if both vectors are under it.
func (x *Ciphertexts) Add(y *Ciphertexts) (*Ciphertexts, error) {
	return create[Ciphertexts](func(c *call, out **C.veilfit_ciphertexts) status {
		return C.veilfit_ciphertexts_add(c.use(x), c.use(y), out)
	})
}

// Subtract is x - y, by the rules of [Ciphertexts.Add].
func (x *Ciphertexts) Subtract(y *Ciphertexts) (*Ciphertexts, error) {
	return create[Ciphertexts](func(c *call, out **C.veilfit_ciphertexts) status {
		return C.veilfit_ciphertexts_subtract(c.use(x), c.use(y), out)
	})
}

// Negate is the negative of each value.
func (x *Ciphertexts) Negate() (*Ciphertexts, error) {
	return create[Ciphertexts](func(c *call, out **C.veilfit_ciphertexts) status {
		return C.veilfit_ciphertexts_negate(c.use(x), out)
	})
}

// Times is each value times its own factor, or all times a single one. The factors stay secret but for their
// range. Decimals add up. A packed vector takes a single factor only.
func (x *Ciphertexts) Times(factors *Plaintexts) (*Ciphertexts, error) {
	return create[Ciphertexts](func(c *call, out **C.veilfit_ciphertexts) status {
		return C.veilfit_ciphertexts_times(c.use(x), c.use(factors), out)
	})
}

// Sum is a vector of one value, the sum of all. It is not for packed vectors.
func (x *Ciphertexts) Sum() (*Ciphertexts, error) {
	return create[Ciphertexts](func(c *call, out **C.veilfit_ciphertexts) status {
		return C.veilfit_ciphertexts_sum(c.use(x), out)
	})
}

// Refresh is the same values under fresh randomness.
func (x *Ciphertexts) Refresh() (*Ciphertexts, error) {
	return create[Ciphertexts](func(c *call, out **C.veilfit_ciphertexts) status {
		return C.veilfit_ciphertexts_refresh(c.use(x), out)
	})
}

// MarshalBinary gives the saved form.
func (x *Ciphertexts) MarshalBinary() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_ciphertexts_save(c.use(x), out)
	})
}

// LoadCiphertexts reads a saved form that was made under key.
func LoadCiphertexts(key *PublicKey, data []byte) (*Ciphertexts, error) {
	return create[Ciphertexts](func(c *call, out **C.veilfit_ciphertexts) status {
		return C.veilfit_ciphertexts_load(c.use(key), bytesOf(data), length(data), out)
	})
}
