package veilfit

import (
	"runtime"
	"sync/atomic"
)

// A handle owns the C pointer P, and frees it once it is closed and no call uses it, or once it is unreachable.
type handle[P comparable] struct {
	lifetime
	pointer P
}

type lifetime struct {
	state   atomic.Int64 // the number of calls under way, plus closed
	free    func()
	cleanup runtime.Cleanup
}

const closed = 1 << 62

// acquire keeps the pointer valid until release, unless it is closed already.
func (l *lifetime) acquire() bool {
	for {
		state := l.state.Load()
		if state&closed != 0 {
			return false
		}
		if l.state.CompareAndSwap(state, state+1) {
			return true
		}
	}
}

func (l *lifetime) release() {
	if l.state.Add(-1) == closed {
		l.cleanup.Stop()
		l.free() // reading l here keeps it reachable across Stop, so the cleanup cannot run as well
	}
}

func (l *lifetime) close() {
	if l.acquire() {
		l.state.Or(closed)
		l.release()
	}
}

// An object is an exported type that stands for the C pointer P. Its copies share one handle.
type object[P comparable] interface {
	~struct{ h *handle[P] }
	free(P)
}

func handleOf[T object[P], P comparable](x *T) *handle[P] { return struct{ h *handle[P] }(*x).h }

// adopt takes ownership of a pointer that the library gave. NULL becomes nil.
func adopt[T object[P], P comparable](pointer P) *T {
	var null P
	if pointer == null {
		return nil
	}
	h := &handle[P]{pointer: pointer}
	h.free = func() { T{}.free(pointer) }
	h.cleanup = runtime.AddCleanup(h, func(free func()) { free() }, h.free)
	return &T{h}
}

// closeObject is the body of every Close.
func closeObject[T object[P], P comparable](x *T) error {
	if x != nil && handleOf(x) != nil {
		handleOf(x).close()
	}
	return nil
}

// unmarshal is the body of every UnmarshalBinary. What x held is left to its copies, or to the cleanup.
func unmarshal[T any](x *T, load func([]byte) (*T, error), data []byte) error {
	loaded, err := load(data)
	if err == nil {
		*x = *loaded
	}
	return err
}
