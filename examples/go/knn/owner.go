package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"sync"
	"time"

	"veilfit"
)

// idleLimit is how long the server keeps a connection on which nothing arrives.
const idleLimit = 5 * time.Minute

// prepare turns a table into a saved model. The table has the schema's columns, in order, and then "label".
func prepare(keyPath, schemaPath, tablePath string, k int, modelPath string) error {
	owner, err := load(keyPath, veilfit.LoadIdentity)
	if err != nil {
		return err
	}
	schema, err := loadSchema(schemaPath)
	if err != nil {
		return err
	}
	model, err := load(tablePath, func(table []byte) (*veilfit.KNNModel, error) { return train(schema, table, k) })
	if err != nil {
		return err
	}
	defer model.Close()
	return create(modelPath, 0o600, func() ([]byte, error) { return model.Save(owner) })
}

func train(schema *veilfit.TableSchema, table []byte, k int) (*veilfit.KNNModel, error) {
	records, err := csv.NewReader(bytes.NewReader(table)).ReadAll()
	if err != nil {
		return nil, err
	}
	columns, err := schema.Columns()
	if err != nil {
		return nil, err
	}
	if header := append(columns, "label"); len(records) == 0 || !slices.Equal(records[0], header) {
		return nil, fmt.Errorf("the header must be %q", header)
	}
	rows, err := veilfit.NewRows(schema)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for _, record := range records[1:] {
		if err := rows.AddStrings(record[:len(columns)], record[len(columns)]); err != nil {
			return nil, err
		}
	}
	return veilfit.NewKNNModel(rows, k)
}

// A server answers the clients on its list, all from one model.
type server struct {
	owner   *veilfit.Identity
	model   *veilfit.KNNModel
	clients []*veilfit.PublicIdentity
}

func loadServer(keyPath, modelPath string, clientPaths []string) (*server, error) {
	owner, err := load(keyPath, veilfit.LoadIdentity)
	if err != nil {
		return nil, err
	}
	model, err := load(modelPath, func(saved []byte) (*veilfit.KNNModel, error) {
		return veilfit.LoadKNNModel(owner, saved)
	})
	if err != nil {
		return nil, err
	}
	s := &server{owner: owner, model: model}
	for _, path := range clientPaths {
		client, err := load(path, veilfit.LoadPublicIdentity)
		if err != nil {
			return nil, err
		}
		s.clients = append(s.clients, client)
	}
	return s, nil
}

// serve gives each connection a goroutine, until ctx ends.
func (s *server) serve(ctx context.Context, listener net.Listener) error {
	var sessions sync.WaitGroup
	defer sessions.Wait()
	context.AfterFunc(ctx, func() { listener.Close() })
	for {
		connection, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return nil
		} else if err != nil {
			// Running out of descriptors, say, which passes when other clients leave.
			slog.Warn("cannot accept", "cause", err)
			time.Sleep(time.Second)
			continue
		}
		sessions.Go(func() {
			if err := s.answer(ctx, connection); !errors.Is(err, veilfit.ErrPeerGone) && ctx.Err() == nil {
				slog.Warn("connection closed", "from", connection.RemoteAddr(), "cause", err)
			}
		})
	}
}

// answer serves one connection until the client leaves.
func (s *server) answer(ctx context.Context, connection net.Conn) error {
	defer connection.Close()
	defer context.AfterFunc(ctx, func() { connection.Close() })()
	stream := impatient{connection}
	caller, err := readIntroduction(stream)
	if err != nil {
		return err
	}
	defer caller.Close()
	client, err := s.listed(caller)
	if err != nil {
		return err
	}
	task, err := s.model.Serve(s.owner, client)
	if err != nil {
		return err
	}
	var network veilfit.Network
	defer network.Close()
	network.Attach(veilfit.KNNClientName, stream)
	_, err = task.Run(ctx, &network)
	return err
}

// listed finds the caller among the clients.
func (s *server) listed(caller *veilfit.PublicIdentity) (*veilfit.PublicIdentity, error) {
	for _, client := range s.clients {
		if equal, err := client.Equal(caller); equal || err != nil {
			return client, err
		}
	}
	return nil, errors.New("the caller is not on the list of clients")
}

// impatient is a connection whose reads give up after idleLimit.
type impatient struct{ net.Conn }

func (c impatient) Read(buffer []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(idleLimit)); err != nil {
		return 0, err
	}
	return c.Conn.Read(buffer)
}
