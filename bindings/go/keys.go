package veilfit

// #include <veilfit.h>
import "C"

import (
	"context"
	"math/big"
)

// A SecretKey is the whole secret key, which only its maker ever has.
type SecretKey struct {
	h *handle[*C.veilfit_secret_key]
}

func (SecretKey) free(p *C.veilfit_secret_key) { C.veilfit_secret_key_free(p) }

// Close wipes the key, once nothing uses it any more.
func (k *SecretKey) Close() error { return closeObject(k) }

// GenerateSecretKey makes a key of 2048, 3072 or 4096 bits from two safe primes. The search can take many seconds.
// If ctx ends first the call returns at once, but the search runs to its end in the background.
func GenerateSecretKey(ctx context.Context, bits int) (*SecretKey, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	var key *SecretKey
	found := make(chan error)
	go func() {
		var err error
		key, err = create[SecretKey](func(c *call, out **C.veilfit_secret_key) status {
			return C.veilfit_secret_key_generate(c.size(bits), out)
		})
		select {
		case found <- err:
		case <-ctx.Done():
			key.Close()
		}
	}()
	select {
	case err := <-found:
		return key, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// PublicKey is the key that every party shares.
func (k *SecretKey) PublicKey() (*PublicKey, error) {
	return create[PublicKey](func(c *call, out **C.veilfit_public_key) status {
		return C.veilfit_secret_key_public_key(c.use(k), out)
	})
}

// Decrypt decrypts any vector under this key, those under an owner's key included.
func (k *SecretKey) Decrypt(x *Ciphertexts) (*Plaintexts, error) {
	return create[Plaintexts](func(c *call, out **C.veilfit_plaintexts) status {
		return C.veilfit_secret_key_decrypt(c.use(k), c.use(x), out)
	})
}

// MarshalBinary gives the saved form. It is secret and not encrypted.
func (k *SecretKey) MarshalBinary() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_secret_key_save(c.use(k), out)
	})
}

// UnmarshalBinary reads the saved form.
func (k *SecretKey) UnmarshalBinary(data []byte) error { return unmarshal(k, LoadSecretKey, data) }

// LoadSecretKey reads the saved form.
func LoadSecretKey(data []byte) (*SecretKey, error) {
	return create[SecretKey](func(c *call, out **C.veilfit_secret_key) status {
		return C.veilfit_secret_key_load(bytesOf(data), length(data), out)
	})
}

// A PublicKey is the key that every party shares.
type PublicKey struct {
	h *handle[*C.veilfit_public_key]
}

func (PublicKey) free(p *C.veilfit_public_key) { C.veilfit_public_key_free(p) }

// Close frees it.
func (k *PublicKey) Close() error { return closeObject(k) }

// ID is the 32-byte fingerprint that everything made under this key carries.
func (k *PublicKey) ID() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_public_key_id(c.use(k), out)
	})
}

// Bits is the length of N.
func (k *PublicKey) Bits() (int, error) {
	return getInt(func(c *call, out *C.size_t) status {
		return C.veilfit_public_key_bits(c.use(k), out)
	})
}

// Modulus is N.
func (k *PublicKey) Modulus() (*big.Int, error) {
	return getBigInt(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_public_key_modulus(c.use(k), out)
	})
}

// Generator is g. It randomises ciphertexts; the plaintext's base is always 1 + N.
func (k *PublicKey) Generator() (*big.Int, error) {
	return getBigInt(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_public_key_generator(c.use(k), out)
	})
}

// Encrypt encrypts each value in a ciphertext of its own.
func (k *PublicKey) Encrypt(values *Plaintexts) (*Ciphertexts, error) {
	return create[Ciphertexts](func(c *call, out **C.veilfit_ciphertexts) status {
		return C.veilfit_public_key_encrypt(c.use(k), c.use(values), out)
	})
}

// EncryptPacked encrypts many values in each ciphertext, in slots as wide as room: the range that sums and
// multiples of the vector may reach. A result that could overflow a slot is refused.
func (k *PublicKey) EncryptPacked(values *Plaintexts, room *Range) (*Ciphertexts, error) {
	return create[Ciphertexts](func(c *call, out **C.veilfit_ciphertexts) status {
		return C.veilfit_public_key_encrypt_packed(c.use(k), c.use(values), c.use(room), out)
	})
}

// MarshalBinary gives the saved form.
func (k *PublicKey) MarshalBinary() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_public_key_save(c.use(k), out)
	})
}

// UnmarshalBinary reads the saved form.
func (k *PublicKey) UnmarshalBinary(data []byte) error { return unmarshal(k, LoadPublicKey, data) }

// LoadPublicKey reads the saved form.
func LoadPublicKey(data []byte) (*PublicKey, error) {
	return create[PublicKey](func(c *call, out **C.veilfit_public_key) status {
		return C.veilfit_public_key_load(bytesOf(data), length(data), out)
	})
}
