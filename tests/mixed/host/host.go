// Package host is what the Go programs here share: any failure ends the program with its cause.
package host

import "log"

// Check ends the program if err is not nil.
func Check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Must gives a call's value, once Check has seen its error.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}
