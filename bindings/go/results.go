package veilfit

// #include <veilfit.h>
import "C"

import (
	"bytes"
	"unsafe"
)

// get makes a call whose result is one plain value.
func get[V any](body func(c *call, out *V) status) (V, error) {
	var out V
	err := do(func(c *call) status { return body(c, &out) })
	return out, err
}

func getInt[V C.size_t | C.uint32_t](body func(c *call, out *V) status) (int, error) {
	out, err := get(body)
	return int(out), err
}

func getUint64(body func(c *call, out *C.uint64_t) status) (uint64, error) {
	out, err := get(body)
	return uint64(out), err
}

// create makes a call whose result is a new object, or NULL.
func create[T object[P], P comparable](body func(c *call, out *P) status) (*T, error) {
	out, err := get(body)
	return adopt[T](out), err
}

func getBytes(body func(c *call, out **C.veilfit_bytes) status) ([]byte, error) {
	out, err := get(body)
	if err != nil {
		return nil, err
	}
	defer C.veilfit_bytes_free(out)
	return copyBytes(C.veilfit_bytes_data(out), C.veilfit_bytes_len(out)), nil
}

// copyBytes is C.GoBytes without its limit of 2 GiB.
func copyBytes(data *C.uint8_t, size C.size_t) []byte {
	return bytes.Clone(unsafe.Slice((*byte)(data), size))
}

func getStrings(body func(c *call, out **C.veilfit_strings) status) ([]string, error) {
	out, err := get(body)
	if err != nil {
		return nil, err
	}
	defer C.veilfit_strings_free(out)
	all := make([]string, C.veilfit_strings_len(out))
	for i := range all {
		all[i] = C.GoString(C.veilfit_strings_get(out, C.size_t(i)))
	}
	return all, nil
}

// getString makes a call whose result is a list of one string.
func getString(body func(c *call, out **C.veilfit_strings) status) (string, error) {
	all, err := getStrings(body)
	if err != nil {
		return "", err
	}
	return all[0], nil
}

// fill makes a call that writes count values of the C type V, which must have the layout of T.
func fill[T, V any](count int, body func(c *call, out *V, count C.size_t) status) ([]T, error) {
	out := make([]T, count)
	if err := do(func(c *call) status { return body(c, first[V](out), length(out)) }); err != nil {
		return nil, err
	}
	return out, nil
}

// fillLabels makes a call that writes count places in labels, and gives the labels at those places.
func fillLabels(labels []string, count int, body func(c *call, out *C.size_t, count C.size_t) status) ([]string, error) {
	places, err := fill[C.size_t](count, body)
	if err != nil {
		return nil, err
	}
	out := make([]string, count)
	for i, place := range places {
		if place >= length(labels) {
			return nil, errorf(ErrInvalidArgument, "the result belongs to another schema").at(i)
		}
		out[i] = labels[place]
	}
	return out, nil
}
