package veilfit

// #include <veilfit.h>
import "C"

// An OwnerSecretKey is one owner's secret under the shared key.
type OwnerSecretKey struct {
	h *handle[*C.veilfit_owner_secret_key]
}

func (OwnerSecretKey) free(p *C.veilfit_owner_secret_key) { C.veilfit_owner_secret_key_free(p) }

// Close wipes the key.
func (k *OwnerSecretKey) Close() error { return closeObject(k) }

// GenerateOwnerSecretKey makes an owner key under key. The dealer has no part in it.
func GenerateOwnerSecretKey(key *PublicKey) (*OwnerSecretKey, error) {
	return create[OwnerSecretKey](func(c *call, out **C.veilfit_owner_secret_key) status {
		return C.veilfit_owner_secret_key_generate(c.use(key), out)
	})
}

// PublicKey is the half that goes on a roster.
func (k *OwnerSecretKey) PublicKey() (*OwnerPublicKey, error) {
	return create[OwnerPublicKey](func(c *call, out **C.veilfit_owner_public_key) status {
		return C.veilfit_owner_secret_key_public_key(c.use(k), out)
	})
}

// Decrypt decrypts a vector under this owner's key.
func (k *OwnerSecretKey) Decrypt(x *Ciphertexts) (*Plaintexts, error) {
	return create[Plaintexts](func(c *call, out **C.veilfit_plaintexts) status {
		return C.veilfit_owner_secret_key_decrypt(c.use(k), c.use(x), out)
	})
}

// MarshalBinary gives the saved form. It is secret and not encrypted.
func (k *OwnerSecretKey) MarshalBinary() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_owner_secret_key_save(c.use(k), out)
	})
}

// UnmarshalBinary reads the saved form.
func (k *OwnerSecretKey) UnmarshalBinary(data []byte) error {
	return unmarshal(k, LoadOwnerSecretKey, data)
}

// LoadOwnerSecretKey reads the saved form.
func LoadOwnerSecretKey(data []byte) (*OwnerSecretKey, error) {
	return create[OwnerSecretKey](func(c *call, out **C.veilfit_owner_secret_key) status {
		return C.veilfit_owner_secret_key_load(bytesOf(data), length(data), out)
	})
}

// An OwnerPublicKey is what others need to encrypt for one owner. Any quorum of share holders can decrypt that too.
type OwnerPublicKey struct {
	h *handle[*C.veilfit_owner_public_key]
}

func (OwnerPublicKey) free(p *C.veilfit_owner_public_key) { C.veilfit_owner_public_key_free(p) }

// Close frees it.
func (k *OwnerPublicKey) Close() error { return closeObject(k) }

// Key is the shared key that this one lives under.
func (k *OwnerPublicKey) Key() (*PublicKey, error) {
	return create[PublicKey](func(c *call, out **C.veilfit_public_key) status {
		return C.veilfit_owner_public_key_key(c.use(k), out)
	})
}

// Encrypt is [PublicKey.Encrypt], in a form that this owner can also decrypt alone.
func (k *OwnerPublicKey) Encrypt(values *Plaintexts) (*Ciphertexts, error) {
	return create[Ciphertexts](func(c *call, out **C.veilfit_ciphertexts) status {
		return C.veilfit_owner_public_key_encrypt(c.use(k), c.use(values), out)
	})
}

// EncryptPacked is [PublicKey.EncryptPacked], in a form that this owner can also decrypt alone.
func (k *OwnerPublicKey) EncryptPacked(values *Plaintexts, room *Range) (*Ciphertexts, error) {
	return create[Ciphertexts](func(c *call, out **C.veilfit_ciphertexts) status {
		return C.veilfit_owner_public_key_encrypt_packed(c.use(k), c.use(values), c.use(room), out)
	})
}

// Equal says whether both are one key. Their saved forms may still differ, in the proof that the owner knows the
// secret.
func (k *OwnerPublicKey) Equal(other *OwnerPublicKey) (bool, error) {
	equal, err := get(func(c *call, out *C.bool) status {
		return C.veilfit_owner_public_key_equals(c.use(k), c.use(other), out)
	})
	return bool(equal), err
}

// MarshalBinary gives the saved form.
func (k *OwnerPublicKey) MarshalBinary() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_owner_public_key_save(c.use(k), out)
	})
}

// UnmarshalBinary reads the saved form.
func (k *OwnerPublicKey) UnmarshalBinary(data []byte) error {
	return unmarshal(k, LoadOwnerPublicKey, data)
}

// LoadOwnerPublicKey reads the saved form.
func LoadOwnerPublicKey(data []byte) (*OwnerPublicKey, error) {
	return create[OwnerPublicKey](func(c *call, out **C.veilfit_owner_public_key) status {
		return C.veilfit_owner_public_key_load(bytesOf(data), length(data), out)
	})
}
