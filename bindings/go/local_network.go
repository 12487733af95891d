package veilfit

// #include <veilfit.h>
import "C"

import (
	"context"
	"log/slog"
	"sync"
)

// A LocalNetwork runs all servers of a deployment on the calling goroutine, in a repeatable order. One process then
// holds every share, so this is for tests and trials.
type LocalNetwork struct {
	// Notify is [Network.Notify], with the name of the server that has the event.
	Notify func(server string, event Event)
	// Admit is [Network.Admit], with the name of the server that is asked for the job.
	Admit func(server, description string) error

	raw     *rawLocalNetwork
	running sync.Mutex
}

type rawLocalNetwork struct {
	h *handle[*C.veilfit_local_network]
}

func (rawLocalNetwork) free(p *C.veilfit_local_network) { C.veilfit_local_network_free(p) }

// Close cancels the tasks that it has taken over, and frees it.
func (n *LocalNetwork) Close() error {
	if n == nil {
		return nil
	}
	return closeObject(n.raw)
}

// NewLocalNetwork makes a network with no servers.
func NewLocalNetwork() (*LocalNetwork, error) {
	raw, err := create[rawLocalNetwork](func(c *call, out **C.veilfit_local_network) status {
		return C.veilfit_local_network_new(out)
	})
	if err != nil {
		return nil, err
	}
	return &LocalNetwork{raw: raw}, nil
}

// lend lends the network to a call.
func (n *LocalNetwork) lend(c *call) *C.veilfit_local_network {
	if n == nil || n.raw == nil {
		c.refuse(errorf(ErrInvalidArgument, "the network was not made by NewLocalNetwork"))
	}
	return c.use(n.raw)
}

// lend lends the task to a call.
func (t *Task[T]) lend(c *call) *C.veilfit_task {
	if t == nil || t.raw == nil {
		c.refuse(errorf(ErrInvalidArgument, "the task is nil or was never started"))
	}
	return c.use(t.raw)
}

// AddServer takes over a serving task under its roster name, in place of any that serves there.
func (n *LocalNetwork) AddServer(name string, task *Task[struct{}]) error {
	return do(func(c *call) status { return C.veilfit_local_network_add_server(n.lend(c), c.text(name), task.lend(c)) })
}

// RemoveServer cancels a serving task. The others learn that it is gone when they send to it or wait for it.
func (n *LocalNetwork) RemoveServer(name string) error {
	return do(func(c *call) status { return C.veilfit_local_network_remove_server(n.lend(c), c.text(name)) })
}

// Start takes over a task under its roster name, for the next [LocalNetwork.RunAll]. After that, [Task.Result] gives
// its result or why it failed.
func (n *LocalNetwork) Start[T any](name string, task *Task[T]) error {
	return do(func(c *call) status { return C.veilfit_local_network_start(n.lend(c), c.text(name), task.lend(c)) })
}

// Run starts one task, runs, and gives its result. It closes the task however that goes.
func (n *LocalNetwork) Run[T any](ctx context.Context, name string, task *Task[T]) (result T, err error) {
	defer task.Close()
	if err := n.Start(name, task); err != nil {
		return result, err
	}
	if err := n.RunAll(ctx); err != nil {
		return result, err
	}
	return task.Result()
}

// RunAll drives the started tasks to their ends, and the servers until they rest. If any failed, it returns the error
// of the first that was started. When ctx ends, it cancels them at the next event and returns [context.Cause].
func (n *LocalNetwork) RunAll(ctx context.Context) error {
	if n == nil {
		return errorf(ErrInvalidArgument, "the network is nil")
	}
	if !n.running.TryLock() {
		return errorf(ErrBusy, "the network is running already")
	}
	defer n.running.Unlock()
	// This does nothing after a run that has come to its end.
	defer do(func(c *call) status { return C.veilfit_local_network_cancel(n.lend(c)) })
	for ctx.Err() == nil {
		event, err := getEvent(func(c *call, out *C.veilfit_event) status {
			return C.veilfit_local_network_next_event(n.lend(c), out)
		})
		if err != nil || event.Kind == EventDone {
			return err
		}
		if err := n.tell(event); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

func (n *LocalNetwork) tell(event Event) error {
	server := event.Peer
	event.Peer = ""
	switch {
	case event.Kind == EventJob:
		if n.Admit != nil {
			return passVerdict(n.Admit(server, event.Description), n.refuse)
		}
	case n.Notify != nil:
		n.Notify(server, event)
	case event.Kind == EventFault:
		slog.Warn(event.Fault.Error(), "server", server)
	}
	return nil
}

func (n *LocalNetwork) refuse(reason string) error {
	return do(func(c *call) status { return C.veilfit_local_network_refuse(n.lend(c), c.text(reason)) })
}

// Traffic is what has crossed a [LocalNetwork].
type Traffic struct {
	Bytes, Messages uint64
	// Flights is the longest chain of messages in which each was sent after the one before it arrived.
	Flights uint64
}

// Traffic is the traffic of all runs so far.
func (n *LocalNetwork) Traffic() (Traffic, error) {
	out, err := get(func(c *call, out *C.veilfit_traffic) status {
		return C.veilfit_local_network_traffic(n.lend(c), out)
	})
	return Traffic{uint64(out.bytes), uint64(out.messages), uint64(out.flights)}, err
}
