package veilfit

// #include <veilfit.h>
import "C"

import (
	"context"
	"sync"
)

// An EventKind says what a task asks of its host, or tells it.
type EventKind int

const (
	// EventWaiting means that nothing happens until [Task.Receive] or [Task.PeerGone] is called.
	EventWaiting EventKind = C.VEILFIT_EVENT_WAITING
	// EventSend asks the host to carry Message to Peer, after all earlier messages to that peer.
	EventSend EventKind = C.VEILFIT_EVENT_SEND
	// EventProgress means that the task has finished Done of the Total units of Step.
	EventProgress EventKind = C.VEILFIT_EVENT_PROGRESS
	// EventFault means that a party misbehaved or is gone, but the task goes on. Fault names it.
	EventFault EventKind = C.VEILFIT_EVENT_FAULT
	// EventDone means that the task is over, everything is sent, and [Task.Result] can be taken.
	EventDone EventKind = C.VEILFIT_EVENT_DONE
	// EventJob means that a serving task has been asked for the job in Description, and has done no work on it. The
	// host may log it, save the [Journal], or call [Task.Refuse].
	EventJob EventKind = C.VEILFIT_EVENT_JOB
)

// An Event is what comes next in a task. Fields that its kind does not use are zero.
type Event struct {
	Kind        EventKind
	Peer        string
	Message     []byte
	Step        string
	Done, Total uint64
	Fault       *Error
	Description string // as JSON
}

// A Task is one party's part in a protocol whose result is a T. It keeps its keys and inputs alive.
//
// [Task.Run] drives it over a [Network]. A host with its own event loop acts on each [Task.NextEvent] instead.
type Task[T any] struct {
	raw  *rawTask
	take func(*rawTask) (T, error)
	// An event points into the task until the next one is asked for.
	copying sync.Mutex
	// Close ends open, which wakes Run.
	open context.Context
	end  context.CancelFunc
}

type rawTask struct{ h *handle[*C.veilfit_task] }

func (rawTask) free(p *C.veilfit_task) { C.veilfit_task_free(p) }

// start makes a call whose result is a task. take calls the veilfit_task_take_* for that task.
func start[T any](take func(*rawTask) (T, error), body func(c *call, out **C.veilfit_task) status) (*Task[T], error) {
	raw, err := create[rawTask](body)
	if err != nil {
		return nil, err
	}
	open, end := context.WithCancel(context.Background())
	return &Task[T]{raw: raw, take: take, open: open, end: end}, nil
}

func takeBytes(t *rawTask) ([]byte, error) {
	return getBytes(func(c *call, out **C.veilfit_bytes) status { return C.veilfit_task_take_bytes(c.use(t), out) })
}

// takeNothing is for tasks that serve until they are stopped.
func takeNothing(*rawTask) (struct{}, error) {
	return struct{}{}, errorf(ErrInvalidArgument, "a serving task has no result")
}

// NextEvent does a bounded amount of work and says what comes next. After any error but [ErrBusy] the task is over.
func (t *Task[T]) NextEvent() (event Event, err error) {
	if !t.copying.TryLock() {
		return event, errorf(ErrBusy, "the task is in use by another goroutine")
	}
	defer t.copying.Unlock()
	return getEvent(func(c *call, out *C.veilfit_event) status { return C.veilfit_task_next_event(c.use(t.raw), out) })
}

// getEvent makes a call whose result is an event, and copies it while the object that lends it is still held.
func getEvent(body func(c *call, out *C.veilfit_event) status) (event Event, err error) {
	err = do(func(c *call) status {
		var lent C.veilfit_event
		failure := body(c, &lent)
		if failure == nil {
			event = copyEvent(&lent)
		}
		return failure
	})
	return event, err
}

func copyEvent(lent *C.veilfit_event) Event {
	event := Event{
		Kind:  EventKind(lent.kind),
		Peer:  C.GoString(lent.peer),
		Step:  C.GoString(lent.step),
		Done:  uint64(lent.done),
		Total: uint64(lent.total),
	}
	if event.Kind == EventJob {
		event.Description = string(copyBytes(lent.bytes, lent.len))
	} else {
		event.Message = copyBytes(lent.bytes, lent.len)
	}
	if lent.fault != nil {
		event.Fault = copyError(lent.fault)
	}
	return event
}

// Receive takes one whole message from peer. Each peer's messages must come in order; those that arrive between
// two tasks go to the later one. A message that is not genuine ends its link, which shows in a later event.
func (t *Task[T]) Receive(peer string, message []byte) error {
	return do(func(c *call) status {
		return C.veilfit_task_receive(c.use(t.raw), c.text(peer), bytesOf(message), length(message))
	})
}

// PeerGone says that peer cannot be reached. The task goes on without it if it can. This discards the peer's
// unread messages, so call it only after [EventWaiting].
func (t *Task[T]) PeerGone(peer string) error {
	return do(func(c *call) status { return C.veilfit_task_peer_gone(c.use(t.raw), c.text(peer)) })
}

// Refuse refuses the job of the [EventJob] that has just come, before the next event is asked for. The party that
// asked for it is told the reason, which is 1 to 1024 bytes without control characters.
func (t *Task[T]) Refuse(reason string) error {
	return do(func(c *call) status { return C.veilfit_task_refuse(c.use(t.raw), c.text(reason)) })
}

// Result takes the result. It succeeds once, after [EventDone].
func (t *Task[T]) Result() (T, error) {
	if t.take == nil {
		var none T
		return none, errorf(ErrClosed, "the task was never started")
	}
	return t.take(t.raw)
}

// Close cancels the task if it still runs, which discards the links that it was using, and frees it.
// A [Task.Run] on another goroutine stops with [ErrClosed].
func (t *Task[T]) Close() error {
	if t == nil || t.open == nil {
		return nil
	}
	t.end()
	return closeObject(t.raw)
}
