package veilfit

// #include <veilfit.h>
import "C"

import (
	"runtime"
	"strings"
	"unsafe"
)

// A status is what a C call returns: nil, or an error to free.
type status = *C.veilfit_error

// A call lends Go values to one C call. A bad argument ends the call before it reaches C.
type call struct {
	held    []*lifetime
	few     [4]*lifetime // backs held
	pinned  *runtime.Pinner
	refusal *Error
}

// do runs body, which makes one C call. The functions in results.go add each kind of result.
func do(body func(c *call) status) (err error) {
	c := new(call)
	c.held = c.few[:0]
	defer func() {
		for _, l := range c.held {
			l.release()
		}
		if c.pinned != nil {
			c.pinned.Unpin()
		}
		if c.refusal != nil {
			recover()
			err = c.refusal
		}
	}()
	failure := body(c)
	if failure == nil {
		return nil
	}
	defer C.veilfit_error_free(failure)
	return copyError(failure)
}

// refuse unwinds to do, which returns err.
func (c *call) refuse(err *Error) {
	c.refusal = err
	panic(err)
}

// use lends an object, which cannot be freed until the call is over.
func (c *call) use[T object[P], P comparable](x *T) P {
	if x == nil {
		c.refuse(errorf(ErrInvalidArgument, "the %T is nil", x))
	}
	h := handleOf(x)
	if h == nil || !h.acquire() {
		c.refuse(errorf(ErrClosed, "the %T is closed", x))
	}
	c.held = append(c.held, &h.lifetime)
	return h.pointer
}

// useAll lends an array of objects.
func (c *call) useAll[T object[P], P comparable](xs []*T) *P {
	pointers := make([]P, len(xs))
	for i, x := range xs {
		pointers[i] = c.use(x)
	}
	return first[P](pointers)
}

// size lends a count or a position.
func (c *call) size(n int) C.size_t {
	if n < 0 {
		c.refuse(errorf(ErrInvalidArgument, "%d is not a valid count or position", n))
	}
	return C.size_t(n)
}

// text lends a NUL-terminated string.
func (c *call) text(s string) *C.char {
	if strings.Contains(s, "\x00") {
		c.refuse(errorf(ErrInvalidArgument, "a string contains NUL"))
	}
	return chars(s + "\x00")
}

// texts lends an array of NUL-terminated strings.
func (c *call) texts(ss []string) **C.char {
	for i, s := range ss {
		if strings.Contains(s, "\x00") {
			c.refuse(errorf(ErrInvalidArgument, "a string contains NUL").at(i))
		}
	}
	return c.countedTexts(ss)
}

// countedTexts lends an array of strings whose lengths go with it. One copy of all costs less than a pin for each.
func (c *call) countedTexts(ss []string) **C.char {
	if len(ss) == 0 {
		return nil
	}
	total := len(ss)
	for _, s := range ss {
		total += len(s)
	}
	rest := make([]byte, total)
	if c.pinned == nil {
		c.pinned = new(runtime.Pinner)
	}
	c.pinned.Pin(&rest[0])
	pointers := make([]*C.char, len(ss))
	for i, s := range ss {
		pointers[i] = first[C.char](rest)
		rest = rest[copy(rest, s)+1:]
	}
	return &pointers[0]
}

// first lends a slice as an array of the C type To, which must have the layout of From. An empty one is NULL.
func first[To, From any](items []From) *To {
	if len(items) == 0 {
		return nil
	}
	return (*To)(unsafe.Pointer(&items[0]))
}

// bytesOf lends bytes, whose length goes with them.
func bytesOf(data []byte) *C.uint8_t { return first[C.uint8_t](data) }

// chars lends a string, whose length goes with it.
func chars(s string) *C.char { return first[C.char](unsafe.Slice(unsafe.StringData(s), len(s))) }

func length[T any](items []T) C.size_t { return C.size_t(len(items)) }
