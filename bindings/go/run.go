package veilfit

import (
	"context"
	"errors"
	"log/slog"
)

// Run drives the task to its end over network, and closes it however that goes. Before it returns, it waits for
// the task's last messages to be written.
//
// When ctx ends, Run stops at the next event and returns [context.Cause]. That is how a serving task is stopped,
// and the only time-out: a peer that hangs with its stream open looks like a slow one. [Task.Close] stops Run too,
// with [ErrClosed].
func (t *Task[T]) Run(ctx context.Context, network *Network) (result T, err error) {
	defer t.Close()
	if t == nil || network == nil {
		return result, errorf(ErrInvalidArgument, "the task or the network is nil")
	}
	if t.open == nil {
		return result, errorf(ErrClosed, "the task was never started")
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(t.open, func() { cancel(errorf(ErrClosed, "the task is closed")) })()
	if err := network.begin(); err != nil {
		return result, err
	}
	defer network.finish(ctx)
	for ctx.Err() == nil {
		event, err := t.NextEvent()
		if err != nil {
			return result, network.explain(err)
		}
		switch event.Kind {
		case EventDone:
			return t.Result()
		case EventSend:
			network.send(event.Peer, event.Message)
		case EventWaiting:
			// One arrival, and only now: so a peer's last words are read before it is gone, and what this task
			// does not need is left for the next.
			next, err := network.next(ctx)
			if err != nil {
				return result, err
			}
			if refusal := t.accept(next); refusal != nil && refusal.Code != ErrClosed {
				network.notify(Event{Kind: EventFault, Fault: refusal})
			}
		case EventJob:
			if network.Admit == nil {
				continue
			}
			if err := passVerdict(network.Admit(event.Description), t.Refuse); err != nil {
				return result, err
			}
		default:
			network.notify(event)
		}
	}
	return result, context.Cause(ctx)
}

// passVerdict refuses a job if the host objects, even when the objection's text is not fit to be sent.
func passVerdict(objection error, refuse func(reason string) error) error {
	if objection == nil || refuse(objection.Error()) == nil {
		return nil
	}
	return refuse("its reason is not one line of 1 to 1024 bytes")
}

// accept hands an arrival to the task, which refuses one from a stranger and goes on.
func (t *Task[T]) accept(a arrival) (refusal *Error) {
	if a.gone {
		errors.As(t.PeerGone(a.from.peer), &refusal)
	} else {
		errors.As(t.Receive(a.from.peer, a.message), &refusal)
	}
	return refusal
}

func (n *Network) notify(event Event) {
	if n.Notify != nil {
		n.Notify(event)
	} else if event.Kind == EventFault {
		slog.Warn(event.Fault.Error())
	}
}
