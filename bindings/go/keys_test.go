package veilfit_test

import (
	"bytes"
	"context"
	"encoding"
	"encoding/gob"
	"math/big"
	"testing"
	"time"

	"veilfit"
)

func TestKeyIdentity(t *testing.T) {
	again := must(veilfit.LoadPublicKey(must(key.MarshalBinary())))
	equal(t, must(again.Modulus()).BitLen(), 2048)
	equal(t, big.Jacobi(must(again.Generator()), must(key.Modulus())), 1)
	equal(t, must(again.ID()), must(key.ID()))
	equal(t, must(again.Bits()), 2048)
	equal(t, decrypt(must(again.Encrypt(plain(20))).Add(encrypt(22))), []int64{42})
	fails(t, failure(fixture("3072").Decrypt(encrypt(1))), veilfit.ErrKeyMismatch)
}

func TestPythonPaillierFiles(t *testing.T) {
	x := encrypt(42, -7)
	theirs := must(veilfit.CiphertextsFromPHE(must(veilfit.PublicKeyFromPHE(must(key.ToPHE()))), must(x.Range()), must(x.ToPHE())))
	equal(t, must(must(must(veilfit.SecretKeyFromPHE(must(secret.ToPHE()))).Decrypt(theirs)).Int64s()), []int64{42, -7})
}

func TestGenerationIsCancelled(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	equal(t, failure(veilfit.GenerateSecretKey(ctx, 2048)), context.DeadlineExceeded)
}

func TestQuorums(t *testing.T) {
	x := encrypt(42, -1)
	var partials []*veilfit.Partial
	for i, share := range must(secret.Split(2, 3)) {
		partial := must(veilfit.LoadPartial(key, must(must(share.Partial(x)).MarshalBinary())))
		partials = append(partials, partial)
		equal(t, []int{must(share.Index()), must(partial.Index()), must(share.Threshold()), must(share.Holders())},
			[]int{i + 1, i + 1, 2, 3})
		equal(t, must(must(share.PublicKey()).ID()), must(key.ID()))
	}
	values, faulty, err := key.Combine(x, partials[2], partials[0])
	equal(t, must(must(values, err).Int64s()), []int64{42, -1})
	equal(t, faulty, nil)

	for _, bad := range [][]*veilfit.Partial{nil, partials[:1], {partials[0], partials[0]}} {
		_, _, err = key.Combine(x, bad...)
		fails(t, err, veilfit.ErrQuorum)
	}
	_, _, err = key.Combine(x, partials[0], nil)
	fails(t, err, veilfit.ErrInvalidArgument)
}

func TestOwnerKeys(t *testing.T) {
	owner := must(veilfit.GenerateOwnerSecretKey(key))
	public := must(owner.PublicKey())
	equal(t, must(must(public.Key()).ID()), must(key.ID()))
	for _, x := range []*veilfit.Ciphertexts{must(public.Encrypt(plain(7))), must(public.EncryptPacked(plain(7), small))} {
		equal(t, must(must(owner.Decrypt(x)).Int64s()), []int64{7})
		equal(t, must(must(x.Owner()).MarshalBinary()), must(public.MarshalBinary()))
	}
	equal(t, must(encrypt(7).Owner()), nil)
}

// roundTrip sends x through encoding/gob, and checks that damage to its saved form is refused and changes nothing.
func roundTrip[T any, P interface {
	*T
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}](t *testing.T, x P) {
	t.Helper()
	var wire bytes.Buffer
	check(gob.NewEncoder(&wire).Encode(x))
	loaded, saved := P(new(T)), must(x.MarshalBinary())
	check(gob.NewDecoder(&wire).Decode(loaded))
	fails(t, loaded.UnmarshalBinary(saved[:len(saved)-1]), veilfit.ErrFormat)
	equal(t, must(loaded.MarshalBinary()), saved)
}

func TestSavedForms(t *testing.T) {
	owner, identity := must(veilfit.GenerateOwnerSecretKey(key)), must(veilfit.GenerateIdentity())
	roundTrip(t, secret)
	roundTrip(t, key)
	roundTrip(t, must(secret.Split(2, 2))[1])
	roundTrip(t, owner)
	roundTrip(t, must(owner.PublicKey()))
	roundTrip(t, identity)
	roundTrip(t, must(identity.Public()))
	roundTrip(t, deploy(t).roster)
	roundTrip(t, plain(1, 2))
	roundTrip(t, must(veilfit.NewTextSchema([]string{"a", "b"}, must(veilfit.HashedFeatures(8)), 2, 2)))
	equal(t, decrypt(veilfit.LoadCiphertexts(key, must(encrypt(3).MarshalBinary()))), []int64{3})
}

func TestLibrary(t *testing.T) {
	if kernel := veilfit.KernelName(); kernel != "ifma" && kernel != "portable" || veilfit.Version() == "" {
		t.Errorf("version %q, kernel %q", veilfit.Version(), kernel)
	}
	cores := veilfit.Threads()
	veilfit.SetThreads(cores + 1)
	equal(t, veilfit.Threads(), cores+1)
	veilfit.SetThreads(-1)
	equal(t, veilfit.Threads(), cores)
}
