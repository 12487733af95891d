package veilfit

// #include <veilfit.h>
import "C"

import (
	"math/big"
	"slices"
)

// maxWidth is the most bytes that the library reads for one integer.
const maxWidth = 1024

// FromBigInts makes a vector of whole numbers.
func FromBigInts(r *Range, values ...*big.Int) (*Plaintexts, error) {
	unit, err := r.stepsInOne()
	if err != nil {
		return nil, err
	}
	steps := make([]*big.Int, len(values))
	for i, value := range values {
		if value != nil {
			steps[i] = new(big.Int).Mul(value, unit)
		}
	}
	return FromSteps(r, steps...)
}

// FromSteps makes a vector from counts of the range's steps: with two decimals, 150 means 1.50.
func FromSteps(r *Range, steps ...*big.Int) (*Plaintexts, error) {
	width := 1
	for i, value := range steps {
		if value == nil {
			return nil, errorf(ErrInvalidArgument, "a value is nil").at(i)
		}
		if width = max(width, value.BitLen()/8+1); width > maxWidth {
			return nil, errorf(ErrRange, "a value is outside the range").at(i)
		}
	}
	data := make([]byte, width*len(steps))
	defer clear(data)
	wrap, wrapped := wrapFor(width), new(big.Int)
	for i, value := range steps {
		if value.Sign() < 0 {
			value = wrapped.Add(value, wrap)
		}
		value.FillBytes(data[i*width:][:width])
	}
	return create[Plaintexts](func(c *call, out **C.veilfit_plaintexts) status {
		return C.veilfit_plaintexts_from_steps(c.use(r), bytesOf(data), length(data), c.size(width), out)
	})
}

// BigInts gives the values, if each is a whole number.
func (p *Plaintexts) BigInts() ([]*big.Int, error) {
	r, err := p.Range()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	unit, err := r.stepsInOne()
	if err != nil {
		return nil, err
	}
	values, err := p.Steps()
	fraction := new(big.Int)
	for i, value := range values {
		if value.QuoRem(value, unit, fraction); fraction.Sign() != 0 {
			return nil, errorf(ErrRange, "a value is not a whole number").at(i)
		}
	}
	return values, err
}

// Steps gives the values as [FromSteps] takes them.
func (p *Plaintexts) Steps() ([]*big.Int, error) {
	width, err := getInt(func(c *call, out *C.size_t) status {
		return C.veilfit_plaintexts_step_width(c.use(p), out)
	})
	if err != nil {
		return nil, err
	}
	steps, err := getBigInts(width, func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_plaintexts_to_steps(c.use(p), c.size(width), out)
	})
	wrap := wrapFor(width)
	for _, value := range steps {
		if value.Bit(8*width-1) == 1 {
			value.Sub(value, wrap)
		}
	}
	return steps, err
}

// FromPaillier takes ciphertexts that any Paillier library made under key's modulus. The range is only a claim:
// jobs check it, and if it is false, their results fail to decrypt.
func FromPaillier(key *PublicKey, r *Range, ciphertexts ...*big.Int) (*Ciphertexts, error) {
	width, err := key.ciphertextWidth()
	if err != nil {
		return nil, err
	}
	var data []byte
	for i, value := range ciphertexts {
		if value == nil || value.Sign() < 0 || value.BitLen() > 8*width {
			return nil, errorf(ErrInvalidArgument, "a ciphertext is nil, negative or too long").at(i)
		}
		data = append(data, value.FillBytes(make([]byte, width))...)
	}
	return create[Ciphertexts](func(c *call, out **C.veilfit_ciphertexts) status {
		return C.veilfit_ciphertexts_import(c.use(key), c.use(r), bytesOf(data), length(data), out)
	})
}

// Paillier gives the values as ordinary Paillier ciphertexts. It is not for packed vectors.
func (x *Ciphertexts) Paillier() ([]*big.Int, error) {
	key, err := x.Key()
	if err != nil {
		return nil, err
	}
	defer key.Close()
	width, err := key.ciphertextWidth()
	if err != nil {
		return nil, err
	}
	return getBigInts(width, func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_ciphertexts_export(c.use(x), out)
	})
}

func (k *PublicKey) ciphertextWidth() (int, error) {
	bits, err := k.Bits()
	return 2 * ((bits + 7) / 8), err
}

func (r *Range) stepsInOne() (*big.Int, error) {
	decimals, err := r.Decimals()
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(decimals)), nil), err
}

// wrapFor is what two's complement adds to a negative number of width bytes.
func wrapFor(width int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(8*width)) }

// getBigInt makes a call whose result is an unsigned big-endian integer.
func getBigInt(body func(c *call, out **C.veilfit_bytes) status) (*big.Int, error) {
	data, err := getBytes(body)
	if err != nil {
		return nil, err
	}
	return new(big.Int).SetBytes(data), nil
}

// getBigInts makes a call whose result is unsigned big-endian integers of width bytes each.
func getBigInts(width int, body func(c *call, out **C.veilfit_bytes) status) (values []*big.Int, err error) {
	data, err := getBytes(body)
	defer clear(data)
	for chunk := range slices.Chunk(data, width) {
		values = append(values, new(big.Int).SetBytes(chunk))
	}
	return values, err
}
