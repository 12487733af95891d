// Package veilfit trains and uses models on encrypted data, between parties that do not trust each other.
// It calls the C library of the same name, which pkg-config must be able to find.
//
// # Objects
//
// An object with a Close method lives in the library's memory. Close wipes its secrets and affects no other
// object. It accepts nil, may be repeated, and always returns nil. A call that is under way completes, and any
// later one fails with [ErrClosed]. What is never closed is freed once it is unreachable, but the collector
// does not see its size, so a loop over large vectors should close them.
//
// Objects may be shared between goroutines. A call that changes one fails with [ErrBusy] if it overlaps another.
//
// # Saved forms
//
// MarshalBinary gives the form that all of the library's languages share. It is not encrypted, even for a secret
// key. A Load function reads it, and so does UnmarshalBinary where no key is needed. UnmarshalBinary replaces its
// receiver, so it must not overlap another use of it.
package veilfit

// #cgo pkg-config: veilfit
// #include <veilfit.h>
import "C"

const (
	// DefaultKeyBits is the key size to use unless there is a reason for another.
	DefaultKeyBits = C.VEILFIT_DEFAULT_KEY_BITS
	// MaxValues is the most values that one vector may hold.
	MaxValues = C.VEILFIT_MAX_VALUES
	// MaxMessageBytes is the longest message that a task sends or accepts.
	MaxMessageBytes = C.VEILFIT_MAX_MESSAGE_BYTES
)

// Version is the version of the library that is loaded.
func Version() string { return C.GoString(C.veilfit_version()) }

// KernelName is the arithmetic kernel in use: "ifma" or "portable".
func KernelName() string { return C.GoString(C.veilfit_kernel_name()) }

// SetThreads sets, for the whole process, how many threads one batch may use. A count below 1 restores the
// default, one per core.
func SetThreads(count int) { C.veilfit_set_threads(C.size_t(max(count, 0))) }

// Threads is how many threads one batch may use.
func Threads() int { return int(C.veilfit_threads()) }
