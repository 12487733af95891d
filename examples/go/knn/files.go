package main

import (
	"errors"
	"fmt"
	"io"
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

// introduction is the first thing that a client sends: its saved public identity, after its length in one byte. It only
// says who claims to call; the handshake proves it.
func introduction(identity *veilfit.PublicIdentity) ([]byte, error) {
	saved, err := identity.MarshalBinary()
	return append([]byte{byte(len(saved))}, saved...), err
}

func readIntroduction(stream io.Reader) (*veilfit.PublicIdentity, error) {
	var size [1]byte
	if _, err := io.ReadFull(stream, size[:]); err != nil {
		return nil, err
	}
	saved := make([]byte, size[0])
	if _, err := io.ReadFull(stream, saved); err != nil {
		return nil, err
	}
	return veilfit.LoadPublicIdentity(saved)
}
