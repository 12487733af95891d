package veilfit

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
)

// A Network is one party's streams to its peers. It carries one task at a time, and keeps what arrives between
// two tasks for the later one. Its zero value is ready to use, and its methods may be called while a task runs.
//
// On a stream, each message follows its length in 4 bytes, big-endian. Messages are encrypted and authenticated
// already. A peer whose stream ends, or that has none, is gone. A failed write only stops the sending: the peer's
// last messages may say why it left, so it is gone when reading fails too.
type Network struct {
	// Notify is given each [EventProgress] and [EventFault], on the goroutine of [Task.Run]. If it is nil, faults
	// are logged as warnings with [log/slog].
	Notify func(Event)
	// Admit is given the description of each [EventJob], on the same goroutine and before any work. If it returns an
	// error, the job is refused, and the party that asked for it is told the error's text. If it is nil, the rules
	// alone decide.
	Admit func(description string) error

	mutex           sync.Mutex
	changed         chan struct{} // closed, if anyone waits, when something below changes
	connections     map[string]*connection
	inbox           []arrival
	running, closed bool
}

type connection struct {
	peer   string
	hangUp func() // closes the stream if it can be closed
	outbox [][]byte
	unread int   // how many of the inbox's messages are this peer's
	mute   error // why nothing more can be sent
	ended  error // why nothing more will arrive
}

// An arrival is a message, or the news that no more will come.
type arrival struct {
	from    *connection
	message []byte
	gone    bool
}

// maxUnread bounds the memory that a peer can fill while no task takes its messages.
const maxUnread = 32

// Attach makes stream the way to the peer of that roster name, in place of any earlier one. The network reads and
// writes it at the same time, from goroutines of its own, and closes it in the end if it is an [io.Closer].
func (n *Network) Attach(peer string, stream io.ReadWriter) {
	c := &connection{peer: peer, hangUp: func() {}}
	if closer, ok := stream.(io.Closer); ok {
		c.hangUp = sync.OnceFunc(func() { closer.Close() })
	}
	n.update(func() {
		n.end(n.connection(peer), errors.New("its stream was replaced"))
		n.connections[peer] = c
		if n.closed {
			n.end(c, ErrClosed)
		}
	})
	go n.read(c, stream)
	go n.write(c, stream)
}

// Close closes the streams. A running task fails with [ErrClosed].
func (n *Network) Close() error {
	var all []*connection
	n.update(func() {
		n.closed = true
		for _, c := range n.connections {
			n.end(c, ErrClosed)
			all = append(all, c)
		}
	})
	for _, c := range all {
		c.hangUp()
	}
	return nil
}

func (n *Network) read(c *connection, stream io.Reader) {
	for ended := false; !ended; {
		message, err := readFrame(stream)
		n.when(context.Background(), func() bool { return c.unread < maxUnread || c.ended != nil }, func() {
			if err != nil {
				n.end(c, cmp.Or(c.mute, err))
			}
			if ended = c.ended != nil; !ended {
				n.inbox = append(n.inbox, arrival{from: c, message: message})
				c.unread++
			}
		})
	}
}

func readFrame(stream io.Reader) ([]byte, error) {
	var size uint32
	if err := binary.Read(stream, binary.BigEndian, &size); err != nil {
		return nil, err
	}
	if size > MaxMessageBytes {
		return nil, fmt.Errorf("it announced a message of %d bytes, and the most is %d", size, MaxMessageBytes)
	}
	message := make([]byte, size)
	_, err := io.ReadFull(stream, message)
	return message, err
}

func (n *Network) write(c *connection, stream io.Writer) {
	for {
		var frame []byte
		n.when(context.Background(), func() bool { return len(c.outbox) > 0 || c.ended != nil }, func() {
			if c.ended == nil {
				frame = c.outbox[0]
			}
		})
		if frame == nil {
			return
		}
		_, err := stream.Write(frame)
		n.update(func() {
			if err != nil {
				c.mute, c.outbox = err, nil
			} else if c.ended == nil {
				c.outbox[0], c.outbox = nil, c.outbox[1:]
			}
		})
		if err != nil {
			return
		}
	}
}

// begin reserves the network for a task, which must hear of the peers that are gone, and not of those that are back.
func (n *Network) begin() (err error) {
	n.update(func() {
		if n.running {
			err = errorf(ErrBusy, "the network is carrying another task")
			return
		}
		n.running = true
		n.inbox = slices.DeleteFunc(n.inbox, func(a arrival) bool { return a.from != n.connections[a.from.peer] })
		for _, c := range n.connections {
			if c.ended != nil {
				n.reportGone(c)
			}
		}
	})
	return err
}

// finish waits until all that was sent is written, or ctx ends, and lets the next task begin.
func (n *Network) finish(ctx context.Context) {
	written := func() bool {
		for _, c := range n.connections {
			if len(c.outbox) > 0 {
				return false
			}
		}
		return true
	}
	n.when(ctx, written, func() {})
	n.update(func() { n.running = false })
}

// send never waits, so that a slow peer holds up no other.
func (n *Network) send(peer string, message []byte) {
	frame := append(binary.BigEndian.AppendUint32(nil, uint32(len(message))), message...)
	n.update(func() {
		if c := n.connection(peer); c.ended != nil {
			n.reportGone(c)
		} else if c.mute == nil {
			c.outbox = append(c.outbox, frame)
		}
	})
}

func (n *Network) next(ctx context.Context) (next arrival, err error) {
	arrived := n.when(ctx, func() bool { return len(n.inbox) > 0 || n.closed }, func() {
		if n.closed {
			err = errorf(ErrClosed, "the network is closed")
			return
		}
		next = n.inbox[0]
		n.inbox[0], n.inbox = arrival{}, n.inbox[1:]
		next.from.unread--
	})
	if !arrived {
		err = context.Cause(ctx)
	}
	return next, err
}

// explain adds, to a task's failure for a peer that is gone, what happened to that peer's stream.
func (n *Network) explain(err error) error {
	n.update(func() {
		if failure, ok := errors.AsType[*Error](err); ok && failure.Code == ErrPeerGone {
			if c := n.connections[failure.Party]; c != nil && c.ended != nil {
				err = fmt.Errorf("%w: %w", err, c.ended)
			}
		}
	})
	return err
}

// when waits until ready holds, and then makes a change. Both run under the mutex. It is false if ctx ends first.
func (n *Network) when(ctx context.Context, ready func() bool, change func()) bool {
	n.mutex.Lock()
	for !ready() {
		if n.changed == nil {
			n.changed = make(chan struct{})
		}
		changed := n.changed
		n.mutex.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
		n.mutex.Lock()
	}
	defer n.mutex.Unlock()
	change()
	if n.changed != nil {
		close(n.changed)
		n.changed = nil
	}
	return true
}

func (n *Network) update(change func()) {
	n.when(context.Background(), func() bool { return true }, change)
}

// The methods below need the mutex.

func (n *Network) connection(peer string) *connection {
	if n.connections == nil {
		n.connections = make(map[string]*connection)
	}
	if n.connections[peer] == nil {
		n.connections[peer] = &connection{peer: peer, hangUp: func() {}, ended: errors.New("it has no stream")}
	}
	return n.connections[peer]
}

func (n *Network) end(c *connection, cause error) {
	if c.ended == nil {
		c.ended, c.outbox = cause, nil
		n.reportGone(c)
		go c.hangUp()
	}
}

func (n *Network) reportGone(c *connection) {
	if !slices.ContainsFunc(n.inbox, func(a arrival) bool { return a.gone && a.from == c }) {
		n.inbox = append(n.inbox, arrival{from: c, gone: true})
	}
}
