package veilfit_test

import (
	"context"
	"errors"
	"testing"

	"veilfit"
)

// local puts the lead and the nodes on a local network, until the test ends.
func (d *deployment) local(t *testing.T) *veilfit.LocalNetwork {
	network := must(veilfit.NewLocalNetwork())
	t.Cleanup(func() { network.Close() })
	for name, node := range d.nodes {
		check(network.AddServer(name, must(node.Serve())))
	}
	return network
}

func TestLocalNetworkReportsRefusesAndStops(t *testing.T) {
	d, x := deploy(t), encrypt(3)
	network := d.local(t)
	multiply := func(ctx context.Context) (*veilfit.Ciphertexts, error) {
		return network.Run(ctx, "store", must(d.store.Multiply(x, x)))
	}
	network.Admit = func(server, _ string) error { return errors.New(server + " is closed") }
	refusedFor(t, failure(multiply(t.Context())), "refuses the job: lead is closed")

	ctx, cancel := context.WithCancel(t.Context())
	network.Admit = func(string, string) error {
		fails(t, network.RunAll(ctx), veilfit.ErrBusy)
		cancel()
		return nil
	}
	equal(t, failure(multiply(ctx)), context.Canceled)

	network.Admit = nil
	missed := map[string]string{}
	network.Notify = func(server string, event veilfit.Event) {
		if event.Kind == veilfit.EventFault {
			missed[event.Fault.Party] = server
		}
	}
	check(network.RemoveServer("node-1"))
	before := must(network.Traffic())
	equal(t, decrypt(multiply(t.Context())), []int64{9})
	equal(t, missed["node-1"] != "", true)
	after := must(network.Traffic())
	equal(t, after.Bytes > before.Bytes && after.Messages > before.Messages && after.Flights > before.Flights, true)

	fails(t, network.AddServer("lead", nil), veilfit.ErrInvalidArgument)
	check(network.Close())
	fails(t, failure(multiply(t.Context())), veilfit.ErrClosed)
}

func TestLocalNetworkRunsSeveralTasks(t *testing.T) {
	server, organisations := federate(t)
	network := must(veilfit.NewLocalNetwork())
	defer network.Close()
	tasks := map[string]*veilfit.Task[*veilfit.Plaintexts]{"hub": must(server.Sum(small, 1))}
	for name, organisation := range organisations {
		tasks[name] = must(organisation.Sum(plain(14)))
	}
	for name, task := range tasks {
		check(network.Start(name, task))
	}
	check(network.RunAll(t.Context()))
	for _, task := range tasks {
		equal(t, must(must(task.Result()).Int64s()), []int64{42})
	}
}
