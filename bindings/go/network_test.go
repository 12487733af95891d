package veilfit_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"veilfit"
)

// A stream has no Close.
type stream struct {
	io.Reader
	io.Writer
}

func square(d *deployment, values ...int64) (*veilfit.Ciphertexts, error) {
	x := encrypt(values...)
	return run(d, must(d.store.Multiply(x, x)))
}

func TestAnyReadWriterCarriesATask(t *testing.T) {
	d := deploy(t)
	left, right := net.Pipe()
	defer left.Close()
	d.networks["store"].Attach("lead", stream{iotest.HalfReader(left), left})
	d.networks["lead"].Attach("store", stream{iotest.HalfReader(right), right})
	equal(t, decrypt(square(d.serve(t), -7)), []int64{49})
}

// The streams have no buffer, so a host that did not read while it wrote would hang.
func TestLongJobReportsProgress(t *testing.T) {
	d := deploy(t).serve(t)
	var last veilfit.Event
	d.networks["store"].Notify = func(event veilfit.Event) { last = event }
	equal(t, decrypt(square(d, slices.Repeat([]int64{-3}, 1000)...)), slices.Repeat([]int64{9}, 1000))
	if last.Kind != veilfit.EventProgress || last.Step == "" || last.Done == 0 || last.Done > last.Total {
		t.Errorf("the last notice is %+v", last)
	}
}

func TestJobSurvivesANode(t *testing.T) {
	d, faults := deploy(t), make(chan string, 100)
	d.networks["lead"].Notify = func(event veilfit.Event) {
		if event.Kind == veilfit.EventFault {
			faults <- event.Fault.Party
		}
	}
	d.networks["node-1"].Close()
	equal(t, decrypt(square(d.serve(t), 7)), []int64{49})
	equal(t, <-faults, "node-1")
}

func TestBrokenStreamsNameThePeerAndTheCause(t *testing.T) {
	broken := errors.New("the cable is cut")
	tooLong := binary.BigEndian.AppendUint32(nil, veilfit.MaxMessageBytes+1)

	d := deploy(t)
	for _, c := range []struct {
		lead  io.ReadWriter
		cause string
	}{
		{nil, "no stream"},
		{stream{iotest.ErrReader(broken), io.Discard}, broken.Error()},
		{stream{bytes.NewReader(tooLong), io.Discard}, "1048577 bytes"},
		{stream{strings.NewReader("\x00\x00\x00\x09short"), io.Discard}, "unexpected EOF"},
	} {
		d.networks["store"] = mesh(t, "store")["store"]
		if c.lead != nil {
			d.networks["store"].Attach("lead", c.lead)
		}
		_, err := square(d, 1)
		equal(t, fails(t, err, veilfit.ErrPeerGone).Party, "lead")
		if !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%q does not mention %q", err, c.cause)
		}
	}
}

// lastWrite is a stream whose first write arrives, but fails.
type lastWrite struct{ net.Conn }

func (l lastWrite) Write(frame []byte) (int, error) {
	l.Conn.Write(frame)
	return 0, errors.New("the cable is cut")
}

func TestReadingGoesOnAfterAWriteFails(t *testing.T) {
	d, strangers := deploy(t), deploy(t).serve(t)
	left, right := net.Pipe()
	d.networks["store"].Attach("lead", lastWrite{left})
	strangers.networks["lead"].Attach("store", right)
	equal(t, fails(t, failure(square(d, 1)), veilfit.ErrLink).Party, "lead")

	left, right = net.Pipe()
	d.networks["store"].Attach("lead", lastWrite{left})
	go func() {
		right.Read(make([]byte, veilfit.MaxMessageBytes))
		right.Close()
	}()
	equal(t, fails(t, failure(square(d, 1)), veilfit.ErrPeerGone).Party, "lead")
}

func TestPeerComesBack(t *testing.T) {
	d := deploy(t).serve(t)
	equal(t, decrypt(square(d, 2)), []int64{4})
	d.networks["store"].Attach("lead", stream{strings.NewReader(""), io.Discard})
	fails(t, failure(square(d, 3)), veilfit.ErrPeerGone)
	connect(d.networks, "lead", "store")
	equal(t, decrypt(square(d, 4)), []int64{16})
}

func TestMessagesWaitForTheNextTask(t *testing.T) {
	d := deploy(t)
	left, right := net.Pipe()
	tap, tapped := io.Pipe()
	defer tap.Close()
	d.networks["store"].Attach("lead", left)
	d.networks["lead"].Attach("store", stream{io.TeeReader(right, tapped), right})

	x := encrypt(5)
	outcome := background(t.Context(), must(d.store.Multiply(x, x)), d.networks["store"])
	must(io.ReadFull(tap, make([]byte, 5))) // the lead has no task yet, and is reading a message
	go io.Copy(io.Discard, tap)
	d.serve(t)
	equal(t, decrypt(outcome()), []int64{25})
}

type slowWrites struct{ net.Conn }

func (s slowWrites) Write(frame []byte) (int, error) {
	time.Sleep(20 * time.Millisecond)
	return s.Conn.Write(frame)
}

// The sum is the server's last message, and the end of the stream is right behind it.
func TestPartyMayHangUpOnceItsTaskIsDone(t *testing.T) {
	server, organisations := federate(t)
	var hub veilfit.Network
	var sums []func() (*veilfit.Plaintexts, error)
	for name, organisation := range organisations {
		left, right := net.Pipe()
		network := mesh(t, name)[name]
		network.Attach("hub", left)
		hub.Attach(name, slowWrites{right})
		sums = append(sums, background(t.Context(), must(organisation.Sum(plain(14))), network))
	}
	must(must(server.Sum(small, 1)).Run(t.Context(), &hub))
	hub.Close()
	for _, sum := range sums {
		equal(t, must(must(sum()).Int64s()), []int64{42})
	}
}

func TestStrangerIsOnlyAFault(t *testing.T) {
	d := deploy(t)
	var faults []veilfit.Code
	ctx, cancel := context.WithCancel(t.Context())
	network := &veilfit.Network{Notify: func(event veilfit.Event) {
		if faults = append(faults, event.Fault.Code); len(faults) == 3 {
			cancel()
		}
	}}
	defer network.Close()
	// A stranger's two messages and its end are each refused, and the task goes on.
	network.Attach("stranger", stream{strings.NewReader("\x00\x00\x00\x01a\x00\x00\x00\x00"), io.Discard})
	equal(t, failure(must(d.nodes["lead"].Serve()).Run(ctx, network)), context.Canceled)
	equal(t, faults, slices.Repeat([]veilfit.Code{veilfit.ErrInvalidArgument}, 3))
}

func TestWaitingTaskIsStopped(t *testing.T) {
	d, x, cause := deploy(t), encrypt(6), errors.New("enough")
	// stuck starts a task, and returns once it is writing to a lead that has stopped reading.
	stuck := func(ctx context.Context) func() (*veilfit.Ciphertexts, error) {
		left, right := net.Pipe()
		d.networks["store"].Attach("lead", left)
		outcome := background(ctx, must(d.store.Multiply(x, x)), d.networks["store"])
		must(right.Read(make([]byte, 1)))
		return outcome
	}
	ctx, cancel := context.WithCancelCause(t.Context())
	outcome := stuck(ctx)
	fails(t, failure(must(d.nodes["node-1"].Serve()).Run(ctx, d.networks["store"])), veilfit.ErrBusy)
	cancel(cause)
	equal(t, failure(outcome()), cause)

	connect(d.networks, "lead", "store")
	equal(t, decrypt(square(d.serve(t), 6)), []int64{36})

	outcome = stuck(t.Context())
	d.networks["store"].Close()
	fails(t, failure(outcome()), veilfit.ErrClosed)
}

func TestCloseStopsRun(t *testing.T) {
	d, x := deploy(t), encrypt(6)
	left, right := net.Pipe()
	d.networks["store"].Attach("lead", left)
	task := must(d.store.Multiply(x, x))
	outcome := background(t.Context(), task, d.networks["store"])
	must(right.Read(make([]byte, 1)))
	time.Sleep(50 * time.Millisecond) // for Run to reach its wait
	task.Close()
	fails(t, failure(outcome()), veilfit.ErrClosed)

	connect(d.networks, "lead", "store")
	equal(t, decrypt(square(d.serve(t), 6)), []int64{36})
}

func TestOwnEventLoop(t *testing.T) {
	x := encrypt(1)
	task := must(deploy(t).store.Multiply(x, x))
	defer task.Close()
	var peers []string
	for event := must(task.NextEvent()); event.Kind != veilfit.EventWaiting; event = must(task.NextEvent()) {
		if event.Kind == veilfit.EventSend && len(event.Message) > 0 {
			peers = append(peers, event.Peer)
		}
	}
	equal(t, slices.Compact(peers), []string{"lead"})
	fails(t, failure(task.Result()), veilfit.ErrInvalidArgument)
	check(task.PeerGone("lead"))
	var err error
	for i := 0; i < 100 && err == nil; i++ {
		_, err = task.NextEvent()
	}
	fails(t, err, veilfit.ErrPeerGone)
}
