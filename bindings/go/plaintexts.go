package veilfit

// #include <veilfit.h>
import "C"

import "math"

// A Range is the numbers from a minimum to a maximum, both included, in steps of 10^-decimals.
// It is public: choose it from what the values could be, never from what they are.
type Range struct{ h *handle[*C.veilfit_range] }

func (Range) free(p *C.veilfit_range) { C.veilfit_range_free(p) }

// Close frees it.
func (r *Range) Close() error { return closeObject(r) }

// IntegerRange is the whole numbers from min to max.
func IntegerRange(min, max int64) (*Range, error) {
	return create[Range](func(c *call, out **C.veilfit_range) status {
		return C.veilfit_range_integers(C.int64_t(min), C.int64_t(max), out)
	})
}

// ParseRange reads bounds in decimal text of any length, such as "-2.5", "1e30" or what a [math/big.Int] prints.
func ParseRange(min, max string, decimals int) (*Range, error) {
	if decimals < 0 || decimals > math.MaxInt32 {
		return nil, errorf(ErrInvalidArgument, "a range cannot have %d decimals", decimals)
	}
	return create[Range](func(c *call, out **C.veilfit_range) status {
		return C.veilfit_range_parse(c.text(min), c.text(max), C.uint32_t(decimals), out)
	})
}

// Bounds gives the minimum and the maximum as decimal text.
func (r *Range) Bounds() (min, max string, err error) {
	bounds, err := getStrings(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_range_bounds(c.use(r), out)
	})
	if err != nil {
		return "", "", err
	}
	return bounds[0], bounds[1], nil
}

// Decimals is the number of digits after the point.
func (r *Range) Decimals() (int, error) {
	return getInt(func(c *call, out *C.uint32_t) status {
		return C.veilfit_range_decimals(c.use(r), out)
	})
}

// Plaintexts is a vector of numbers that all lie in a range. An error about one gives its index, never its value.
type Plaintexts struct {
	h *handle[*C.veilfit_plaintexts]
}

func (Plaintexts) free(p *C.veilfit_plaintexts) { C.veilfit_plaintexts_free(p) }

// Close wipes the values.
func (p *Plaintexts) Close() error { return closeObject(p) }

// FromInt64s makes a vector of whole numbers.
func FromInt64s(r *Range, values ...int64) (*Plaintexts, error) {
	return create[Plaintexts](func(c *call, out **C.veilfit_plaintexts) status {
		return C.veilfit_plaintexts_from_int64(c.use(r), first[C.int64_t](values), length(values), out)
	})
}

// FromFloat64s rounds each value to the range's decimals. NaN and the infinities are refused.
func FromFloat64s(r *Range, values ...float64) (*Plaintexts, error) {
	return create[Plaintexts](func(c *call, out **C.veilfit_plaintexts) status {
		return C.veilfit_plaintexts_from_double(c.use(r), first[C.double](values), length(values), out)
	})
}

// FromStrings reads decimal text of any length, such as "-12.5" or "3e-2". More decimals than r has are an error.
func FromStrings(r *Range, values ...string) (*Plaintexts, error) {
	return create[Plaintexts](func(c *call, out **C.veilfit_plaintexts) status {
		return C.veilfit_plaintexts_parse(c.use(r), c.texts(values), length(values), out)
	})
}

// Len is the number of values.
func (p *Plaintexts) Len() (int, error) {
	return getInt(func(c *call, out *C.size_t) status {
		return C.veilfit_plaintexts_len(c.use(p), out)
	})
}

// Range is the declared range.
func (p *Plaintexts) Range() (*Range, error) {
	return create[Range](func(c *call, out **C.veilfit_range) status {
		return C.veilfit_plaintexts_range(c.use(p), out)
	})
}

// Int64s gives the values, if each is a whole number that fits.
func (p *Plaintexts) Int64s() ([]int64, error) {
	count, err := p.Len()
	if err != nil {
		return nil, err
	}
	return fill[int64](count, func(c *call, out *C.int64_t, count C.size_t) status {
		return C.veilfit_plaintexts_to_int64(c.use(p), out, count)
	})
}

// Float64s gives the nearest floats. A value too large for one is an error.
func (p *Plaintexts) Float64s() ([]float64, error) {
	count, err := p.Len()
	if err != nil {
		return nil, err
	}
	return fill[float64](count, func(c *call, out *C.double, count C.size_t) status {
		return C.veilfit_plaintexts_to_double(c.use(p), out, count)
	})
}

// Strings gives exact decimal text, with as many decimals as the range has.
func (p *Plaintexts) Strings() ([]string, error) {
	return getStrings(func(c *call, out **C.veilfit_strings) status {
		return C.veilfit_plaintexts_to_strings(c.use(p), out)
	})
}

// MarshalBinary gives the saved form. It is secret and not encrypted.
func (p *Plaintexts) MarshalBinary() ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status {
		return C.veilfit_plaintexts_save(c.use(p), out)
	})
}

// UnmarshalBinary reads the saved form.
func (p *Plaintexts) UnmarshalBinary(data []byte) error { return unmarshal(p, LoadPlaintexts, data) }

// LoadPlaintexts reads the saved form.
func LoadPlaintexts(data []byte) (*Plaintexts, error) {
	return create[Plaintexts](func(c *call, out **C.veilfit_plaintexts) status {
		return C.veilfit_plaintexts_load(bytesOf(data), length(data), out)
	})
}
