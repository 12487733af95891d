package main

import (
	"bufio"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"veilfit"
)

// batchRows is the most rows asked about in one task.
const batchRows = 256

// A client has one connection to the model owner, for any number of queries.
type client struct {
	knn     *veilfit.KNNClient
	rows    *veilfit.Rows
	columns int
	network veilfit.Network
}

func dial(address, keyPath, ownerPath, schemaPath string) (*client, error) {
	identity, keyErr := load(keyPath, veilfit.LoadIdentity)
	owner, ownerErr := load(ownerPath, veilfit.LoadPublicIdentity)
	schema, schemaErr := loadSchema(schemaPath)
	if err := errors.Join(keyErr, ownerErr, schemaErr); err != nil {
		return nil, err
	}
	public, err := identity.Public()
	if err != nil {
		return nil, err
	}
	name, nameErr := introduction(public)
	knn, knnErr := veilfit.NewKNNClient(identity, owner, schema)
	rows, rowsErr := veilfit.NewRows(schema)
	columns, columnsErr := schema.Columns()
	if err := errors.Join(nameErr, knnErr, rowsErr, columnsErr); err != nil {
		return nil, err
	}

	connection, err := net.Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	if _, err := connection.Write(name); err != nil {
		return nil, errors.Join(err, connection.Close())
	}
	c := &client{knn: knn, rows: rows, columns: len(columns)}
	c.network.Attach(veilfit.KNNOwnerName, connection)
	return c, nil
}

// traceTo shows the progress events of each query.
func (c *client) traceTo(out io.Writer) {
	c.network.Notify = func(event veilfit.Event) {
		if event.Kind == veilfit.EventProgress {
			fmt.Fprintf(out, "%s  %s %d/%d\n", time.Now().Format("15:04:05.000"), event.Step, event.Done, event.Total)
		}
	}
}

// answerAll writes a label for each line of cells. A typed line is answered at once, and a file goes in batches.
func (c *client) answerAll(ctx context.Context, in io.Reader, out io.Writer) error {
	// The CSV reader adopts this buffer, so it shows whether more lines wait.
	waiting := bufio.NewReaderSize(in, 1<<20)
	lines := csv.NewReader(waiting)
	lines.FieldsPerRecord = c.columns
	for count := 1; ; count++ {
		cells, err := lines.Read()
		if err == io.EOF {
			return c.answerBatch(ctx, out)
		} else if err != nil {
			return err
		}
		if err := c.rows.AddStrings(cells); err != nil {
			return err
		}
		if waiting.Buffered() == 0 || count%batchRows == 0 {
			if err := c.answerBatch(ctx, out); err != nil {
				return err
			}
		}
	}
}

func (c *client) answerBatch(ctx context.Context, out io.Writer) error {
	if count, err := c.rows.Len(); count == 0 {
		return err
	}
	task, err := c.knn.Classify(c.rows)
	if err != nil {
		return err
	}
	labels, err := task.Run(ctx, &c.network)
	if errors.Is(err, veilfit.ErrPeerGone) {
		return fmt.Errorf("%w (the server also hangs up on a client that is idle or not on its list)", err)
	} else if err != nil {
		return err
	}
	for _, label := range labels {
		if _, err := fmt.Fprintln(out, label); err != nil {
			return err
		}
	}
	return c.rows.Clear()
}
