package veilfit_test

import (
	"context"
	"errors"
	"net"
	"os"
	"reflect"
	"sync"
	"testing"

	"veilfit"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// failure keeps only a call's error.
func failure[T any](_ T, err error) error { return err }

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// fails checks an error's code, and gives its details.
func fails(t *testing.T, err error, code veilfit.Code) *veilfit.Error {
	t.Helper()
	details, ok := errors.AsType[*veilfit.Error](err)
	if !ok || !errors.Is(err, code) {
		t.Fatalf("got %v, want %v", err, code)
	}
	return details
}

func fixture(bits string) *veilfit.SecretKey {
	return must(veilfit.LoadSecretKey(must(os.ReadFile("../../tests/fixtures/secret-" + bits + ".key"))))
}

var (
	secret = fixture("2048")
	key    = must(secret.PublicKey())
	small  = must(veilfit.IntegerRange(-1000, 1000))
)

func plain(values ...int64) *veilfit.Plaintexts { return must(veilfit.FromInt64s(small, values...)) }

func encrypt(values ...int64) *veilfit.Ciphertexts { return must(key.Encrypt(plain(values...))) }

func decrypt(x *veilfit.Ciphertexts, err error) []int64 {
	return must(must(secret.Decrypt(must(x, err))).Int64s())
}

// connect joins two parties' networks by a stream with no buffer.
func connect(networks map[string]*veilfit.Network, a, b string) {
	left, right := net.Pipe()
	networks[a].Attach(b, left)
	networks[b].Attach(a, right)
}

// mesh gives each party a network with a stream to every other, until the test ends.
func mesh(t testing.TB, names ...string) map[string]*veilfit.Network {
	networks := make(map[string]*veilfit.Network)
	for i, name := range names {
		network := &veilfit.Network{Notify: func(veilfit.Event) {}}
		t.Cleanup(func() { network.Close() })
		networks[name] = network
		for _, earlier := range names[:i] {
			connect(networks, name, earlier)
		}
	}
	return networks
}

// background runs a task on another goroutine. The function that it gives waits for the outcome.
func background[T any](ctx context.Context, task *veilfit.Task[T], network *veilfit.Network) func() (T, error) {
	outcome := sync.OnceValues(func() (T, error) { return task.Run(ctx, network) })
	go outcome()
	return outcome
}

// A deployment is a store, a lead and two nodes, any three of which can use the key, and the owners ann and bo.
type deployment struct {
	roster   *veilfit.Roster
	store    *veilfit.Store
	nodes    map[string]*veilfit.Node
	ann, bo  *veilfit.Owner
	networks map[string]*veilfit.Network
}

// deploy makes the parties and their streams under rules that forbid nothing, and starts no task.
func deploy(t testing.TB) *deployment { return deployUnder(t, must(veilfit.UnrestrictedRules())) }

func deployUnder(t testing.TB, rules string) *deployment {
	names := []string{"store", "lead", "node-1", "node-2"}
	roles := []veilfit.Role{veilfit.RoleStore, veilfit.RoleLead, veilfit.RoleNode, veilfit.RoleNode}
	d := &deployment{roster: must(veilfit.NewRoster(key)), nodes: map[string]*veilfit.Node{}, networks: mesh(t, names...)}
	check(d.roster.SetRules(rules))
	var identities []*veilfit.Identity
	for i, name := range names {
		identities = append(identities, must(veilfit.GenerateIdentity()))
		check(d.roster.AddServer(name, roles[i], must(identities[i].Public())))
	}
	d.ann = enrol(d.roster, "ann")
	d.bo = enrol(d.roster, "bo")

	shares := must(secret.Split(3, len(names)))
	d.store = must(veilfit.NewStore(identities[0], shares[0], d.roster))
	for i := 1; i < len(names); i++ {
		d.nodes[names[i]] = must(veilfit.NewNode(identities[i], shares[i], d.roster))
	}
	return d
}

func enrol(roster *veilfit.Roster, name string) *veilfit.Owner {
	identity, ownerKey := must(veilfit.GenerateIdentity()), must(veilfit.GenerateOwnerSecretKey(key))
	check(roster.AddOwner(name, must(identity.Public()), must(ownerKey.PublicKey())))
	return must(veilfit.NewOwner(identity, ownerKey, roster))
}

// serve starts the lead and the nodes, until the test ends.
func (d *deployment) serve(t testing.TB) *deployment {
	for name, node := range d.nodes {
		background(t.Context(), must(node.Serve()), d.networks[name])
	}
	return d
}

// run drives a task of the store's.
func run[T any](d *deployment, task *veilfit.Task[T]) (T, error) {
	return task.Run(context.Background(), d.networks["store"])
}
