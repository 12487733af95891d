package veilfit

// #include <veilfit.h>
import "C"

// ToPHE gives the JSON of python-paillier and javallier.
func (k *PublicKey) ToPHE() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_public_key_to_phe(c.use(k), out)
	})
}

// PublicKeyFromPHE reads the JSON of python-paillier or javallier. Such a key has no g, so it encrypts more slowly
// and can have no owner keys.
func PublicKeyFromPHE(json []byte) (*PublicKey, error) {
	return create[PublicKey](func(c *call, out **C.veilfit_public_key) status {
		return C.veilfit_public_key_from_phe(bytesOf(json), length(json), out)
	})
}

// ToPHE gives the JSON of python-paillier and javallier. It is secret and not encrypted.
func (k *SecretKey) ToPHE() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_secret_key_to_phe(c.use(k), out)
	})
}

// SecretKeyFromPHE reads the JSON of python-paillier or javallier.
func SecretKeyFromPHE(json []byte) (*SecretKey, error) {
	return create[SecretKey](func(c *call, out **C.veilfit_secret_key) status {
		return C.veilfit_secret_key_from_phe(bytesOf(json), length(json), out)
	})
}

// ToPHE gives the JSON numbers of python-paillier and javallier, one on each line. Fractions are rounded to 128 bits.
func (x *Ciphertexts) ToPHE() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_ciphertexts_to_phe(c.use(x), out)
	})
}

// CiphertextsFromPHE reads the JSON numbers of python-paillier or javallier, one after another. The caller vouches
// for the key. The range is a claim, as in [FromPaillier]. The vector has as many more decimals as it takes to hold
// the numbers exactly.
func CiphertextsFromPHE(key *PublicKey, r *Range, json []byte) (*Ciphertexts, error) {
	return create[Ciphertexts](func(c *call, out **C.veilfit_ciphertexts) status {
		return C.veilfit_ciphertexts_from_phe(c.use(key), c.use(r), bytesOf(json), length(json), out)
	})
}
