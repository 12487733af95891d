package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"

	"veilfit"
)

// load reads a file through one of the library's loaders.
func load[T any](path string, parse func([]byte) (T, error)) (value T, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return value, err
	}
	if value, err = parse(data); err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return value, err
}

func loadSchema(path string) (*veilfit.TableSchema, error) {
	return load(path, veilfit.ParseTableSchema)
}

// create writes a saved form to a new file. It never overwrites one.
func create(path string, mode os.FileMode, save func() ([]byte, error)) error {
	data, err := save()
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// A fingerprint is the first thing that a client sends. It only says who claims to call; the handshake proves it.
type fingerprint [sha256.Size]byte

func fingerprintOf(identity *veilfit.PublicIdentity) (fingerprint, error) {
	saved, err := identity.MarshalBinary()
	return sha256.Sum256(saved), err
}
