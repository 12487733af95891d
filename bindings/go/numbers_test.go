package veilfit_test

import (
	"fmt"
	"math"
	"math/big"
	"testing"

	"veilfit"
)

func TestArithmetic(t *testing.T) {
	equal(t, decrypt(encrypt(14).Add(encrypt(-50))), []int64{-36})
	equal(t, decrypt(encrypt(14).Subtract(encrypt(-50))), []int64{64})
	equal(t, decrypt(encrypt(-6).Times(plain(-7))), []int64{42})
	equal(t, decrypt(encrypt(1, -2).Negate()), []int64{-1, 2})
	equal(t, decrypt(encrypt(20, 22).Sum()), []int64{42})
	equal(t, decrypt(encrypt(5).Refresh()), []int64{5})
}

func TestMixedScales(t *testing.T) {
	x := must(key.Encrypt(must(veilfit.FromFloat64s(must(veilfit.ParseRange("0", "10", 1)), 2.5))))
	y := must(key.Encrypt(must(veilfit.FromStrings(must(veilfit.ParseRange("-1", "1", 3)), "0.125"))))
	sum := must(x.Add(y))
	opened := must(secret.Decrypt(sum))
	equal(t, must(opened.Strings()), []string{"2.625"})
	equal(t, must(opened.Float64s()), []float64{2.625})
	equal(t, must(opened.Steps())[0].Int64(), 2625)
	fails(t, failure(opened.BigInts()), veilfit.ErrRange)
	equal(t, fmt.Sprint(must(sum.Range()).Bounds()), fmt.Sprint("-1.000", "11.000", nil))
}

func TestEdgeFloats(t *testing.T) {
	equal(t, must(must(veilfit.FromFloat64s(small, 0, math.Copysign(0, -1))).Strings()), []string{"0", "0"})
	for _, bad := range []float64{math.NaN(), math.Inf(1)} {
		if _, err := veilfit.FromFloat64s(small, bad); err == nil {
			t.Error(bad, "was accepted")
		}
	}
}

func TestExtremesOfInt64(t *testing.T) {
	all := must(veilfit.IntegerRange(math.MinInt64, math.MaxInt64))
	x := must(key.Encrypt(must(veilfit.FromInt64s(all, math.MinInt64, math.MaxInt64))))
	equal(t, decrypt(x, nil), []int64{math.MinInt64, math.MaxInt64})
	negated := must(secret.Decrypt(must(x.Negate())))
	equal(t, fails(t, failure(negated.Int64s()), veilfit.ErrRange).Index, 0)
	equal(t, must(negated.BigInts())[0].String(), "9223372036854775808")
}

func TestBigIntsAgreeWithTheirText(t *testing.T) {
	for _, decimals := range []int{0, 2} {
		wide := must(veilfit.ParseRange("-1e100", "1e100", decimals))
		for _, bits := range []uint{0, 7, 8, 15, 63, 64, 300} {
			for _, offset := range []int64{-1, 0, 1} {
				edge := new(big.Int).Lsh(big.NewInt(1), bits)
				edge.Add(edge, big.NewInt(offset))
				values := []*big.Int{edge, new(big.Int).Neg(edge)}
				fromText := must(veilfit.FromStrings(wide, values[0].String(), values[1].String()))
				equal(t, must(must(veilfit.FromBigInts(wide, values...)).Strings()), must(fromText.Strings()))
				equal(t, fmt.Sprint(must(fromText.BigInts())), fmt.Sprint(values))
			}
		}
	}
	one := big.NewInt(1)
	equal(t, fails(t, failure(veilfit.FromBigInts(small, one, nil)), veilfit.ErrInvalidArgument).Index, 1)
	for _, bits := range []uint{20, 1 << 20} {
		equal(t, fails(t, failure(veilfit.FromBigInts(small, one, new(big.Int).Lsh(one, bits))), veilfit.ErrRange).Index, 1)
	}
}

func TestBatchesKeepTheirOrder(t *testing.T) {
	for _, count := range []int{0, 1, 7, 8, 9, 1025} {
		values := make([]int64, count)
		for i := range values {
			values[i] = int64(i - 500)
		}
		equal(t, decrypt(encrypt(values...), nil), values)
		packed := must(key.EncryptPacked(plain(values...), small))
		equal(t, must(packed.IsPacked()), true)
		equal(t, must(packed.Len()), count)
		equal(t, decrypt(packed, nil), values)
	}
}

func TestEmptyBuffers(t *testing.T) {
	for _, empty := range [][]byte{nil, {}, make([]byte, 8)[8:]} {
		fails(t, failure(veilfit.LoadPublicKey(empty)), veilfit.ErrFormat)
	}
	equal(t, must(must(veilfit.FromStrings(small)).Len()), 0)
	equal(t, len(must(must(veilfit.FromBigInts(small)).BigInts())), 0)
	equal(t, len(must(must(veilfit.FromPaillier(key, small)).Paillier())), 0)
	equal(t, len(must(veilfit.Tokenise(""))), 0)
}

func TestTextbookPaillier(t *testing.T) {
	n := must(key.Modulus())
	square := new(big.Int).Mul(n, n)
	// (1 + 22N) * 3^N, made without the library.
	foreign := new(big.Int).Mul(n, big.NewInt(22))
	foreign.Add(foreign, big.NewInt(1)).Mul(foreign, new(big.Int).Exp(big.NewInt(3), n, square))
	sum := foreign.Mul(foreign, must(encrypt(20).Paillier())[0]).Mod(foreign, square)
	equal(t, decrypt(veilfit.FromPaillier(key, small, sum)), []int64{42})

	for _, bad := range []*big.Int{nil, big.NewInt(0), big.NewInt(-2), n, square, new(big.Int).Mul(square, n)} {
		if _, err := veilfit.FromPaillier(key, small, bad); err == nil {
			t.Error(bad, "was accepted")
		}
	}
}

func TestBadArguments(t *testing.T) {
	equal(t, fails(t, failure(veilfit.FromInt64s(small, 1, 2, 1001)), veilfit.ErrRange).Index, 2)
	equal(t, fails(t, failure(veilfit.FromStrings(small, "1", "2\x003")), veilfit.ErrInvalidArgument).Index, 1)
	for _, err := range []error{
		failure(veilfit.ParseRange("0", "1\x00", 0)),
		failure(veilfit.ParseRange("0", "1", -1)),
		failure(veilfit.Tokenise("\xff")),
		failure(veilfit.HashedFeatures(-1)),
		failure(veilfit.GenerateSecretKey(t.Context(), 1024)),
		failure(secret.Split(2, -1)),
		failure(secret.Split(2, math.MaxInt)),
		failure(key.Encrypt(nil)),
	} {
		fails(t, err, veilfit.ErrInvalidArgument)
	}
}
