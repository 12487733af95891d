package veilfit_test

import (
	"math"
	"testing"

	"veilfit"
)

func TestProtocols(t *testing.T) {
	d := deploy(t).serve(t)
	x, y := encrypt(-6, 5, 100), encrypt(-7, 5, 101)
	equal(t, decrypt(run(d, must(d.store.Multiply(x, y)))), []int64{42, 25, 10100})
	equal(t, decrypt(run(d, must(d.store.Compare(x, y)))), []int64{1, 0, -1})
	equal(t, must(run(d, must(d.store.CompareOpenly(x, y)))), []int8{1, 0, -1})

	ln := must(run(d, must(d.store.Ln(x))))
	equal(t, decrypt(ln.WasPositive, nil), []int64{0, 1, 1})
	got := must(must(secret.Decrypt(ln.Values)).Float64s())
	for i, want := range []float64{0, math.Log(5), math.Log(100)} {
		if math.Abs(got[i]-want) > 0x1p-20 {
			t.Errorf("got %v, want %v", got[i], want)
		}
	}
}

func TestDeliveryAndRevocation(t *testing.T) {
	d := deploy(t).serve(t)
	delivery := must(run(d, must(d.store.Deliver(encrypt(42), must(d.ann.Name()), "total"))))
	equal(t, must(must(d.ann.Open(delivery, "total")).Int64s()), []int64{42})
	fails(t, failure(d.ann.Open(delivery, "mean")), veilfit.ErrRefused)

	without := must(d.roster.Clone())
	check(without.RevokeOwner("ann"))
	check(d.nodes["lead"].SetRoster(without))
	fails(t, failure(run(d, must(d.store.Deliver(encrypt(42), "ann", "total")))), veilfit.ErrRefused)
	check(d.store.SetRoster(without))
	fails(t, failure(d.store.Deliver(encrypt(42), "ann", "total")), veilfit.ErrRefused)
}
