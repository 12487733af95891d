package veilfit

// #include <veilfit.h>
import "C"

import "fmt"

// A Code is a kind of failure, to test for with [errors.Is].
type Code int

const (
	// ErrInvalidArgument means that an argument is nil, malformed, past a limit, or at odds with another.
	ErrInvalidArgument Code = C.VEILFIT_ERROR_INVALID_ARGUMENT
	// ErrRange means that a value is outside its declared range, or that a result's range would not fit.
	ErrRange Code = C.VEILFIT_ERROR_RANGE
	// ErrKeyMismatch means that two objects belong to different keys.
	ErrKeyMismatch Code = C.VEILFIT_ERROR_KEY_MISMATCH
	// ErrFormat means that bytes are truncated, damaged, of another kind or from a newer release.
	ErrFormat Code = C.VEILFIT_ERROR_FORMAT
	// ErrQuorum means that partial decryptions are too few, repeated, foreign or wrong.
	ErrQuorum Code = C.VEILFIT_ERROR_QUORUM
	// ErrLink means that a message was forged, altered, repeated, reordered or meant for another link.
	ErrLink Code = C.VEILFIT_ERROR_LINK
	// ErrPeerGone means that a party that the job cannot do without is gone.
	ErrPeerGone Code = C.VEILFIT_ERROR_PEER_GONE
	// ErrRefused means that the roster, a rule, a signature or another party's host does not allow this.
	ErrRefused Code = C.VEILFIT_ERROR_REFUSED
	// ErrBusy means that an object is in use by a running task or another goroutine.
	ErrBusy Code = C.VEILFIT_ERROR_BUSY
	// ErrRandom means that the system's random generator failed.
	ErrRandom Code = C.VEILFIT_ERROR_RANDOM
	// ErrInternal means a fault in the library.
	ErrInternal Code = C.VEILFIT_ERROR_INTERNAL
	// ErrNotConverged means that training stopped short of the optimum, so there is no model.
	ErrNotConverged Code = C.VEILFIT_ERROR_NOT_CONVERGED
	// ErrClosed means that an object was closed, or is a zero value.
	ErrClosed Code = -1
)

var codeNames = map[Code]string{
	ErrInvalidArgument: "invalid argument",
	ErrRange:           "out of range",
	ErrKeyMismatch:     "key mismatch",
	ErrFormat:          "bad format",
	ErrQuorum:          "bad quorum",
	ErrLink:            "broken link",
	ErrPeerGone:        "peer gone",
	ErrRefused:         "refused",
	ErrBusy:            "busy",
	ErrRandom:          "no randomness",
	ErrInternal:        "internal error",
	ErrNotConverged:    "not converged",
	ErrClosed:          "closed",
}

func (code Code) Error() string { return "veilfit: " + codeNames[code] }

// An Error is a failure and whom or what it concerns, to extract with [errors.AsType]. It holds no secret value.
type Error struct {
	Code    Code
	Message string // names the cause
	Party   string // the roster name of the party at fault, or ""
	Index   int    // the position of the refused element in its batch, or -1
}

func (e *Error) Error() string { return "veilfit: " + e.Message }

// Unwrap gives the code.
func (e *Error) Unwrap() error { return e.Code }

func errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...), Index: -1}
}

func (e *Error) at(index int) *Error {
	e.Message, e.Index = fmt.Sprintf("%s, at index %d", e.Message, index), index
	return e
}

func copyError(e *C.veilfit_error) *Error {
	return &Error{
		Code:    Code(C.veilfit_error_code(e)),
		Message: C.GoString(C.veilfit_error_message(e)),
		Party:   C.GoString(C.veilfit_error_party(e)),
		Index:   int(C.veilfit_error_index(e)),
	}
}
