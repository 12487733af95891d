package veilfit_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"net"

	"veilfit"
)

// A dealer splits a key three ways, and any two holders open a sum. In these examples must and check panic on an
// error.
func Example() {
	secret := must(veilfit.GenerateSecretKey(context.Background(), 2048))
	key, shares := must(secret.PublicKey()), must(secret.Split(2, 3))
	secret.Close()

	euros := must(veilfit.ParseRange("0", "10000", 2))
	prices := must(key.Encrypt(must(veilfit.FromStrings(euros, "19.99", "22.01"))))
	defer prices.Close()
	total := must(prices.Sum())
	defer total.Close()

	opened, _, err := key.Combine(total, must(shares[0].Partial(total)), must(shares[2].Partial(total)))
	check(err)
	fmt.Println(must(opened.Strings()))
	// Output: [42.00]
}

func ExampleFromBigInts() {
	wide := must(veilfit.ParseRange("-1e40", "1e40", 0))
	x := must(key.Encrypt(must(veilfit.FromBigInts(wide, new(big.Int).Lsh(big.NewInt(-1), 100)))))
	fmt.Println(must(must(secret.Decrypt(must(x.Add(x)))).BigInts()))
	// Output: [-2535301200456458802993406410752]
}

func ExampleError() {
	_, err := veilfit.FromInt64s(must(veilfit.IntegerRange(0, 100)), 99, 100, 101)
	if details, ok := errors.AsType[*veilfit.Error](err); ok && errors.Is(err, veilfit.ErrRange) {
		fmt.Println("out of range at", details.Index)
	}
	// Output: out of range at 2
}

// A store and a lead multiply two encrypted numbers. The pipe could be any stream, such as a TCP connection.
func ExampleTask_Run() {
	shares := must(secret.Split(2, 2))
	storeIdentity, leadIdentity := must(veilfit.GenerateIdentity()), must(veilfit.GenerateIdentity())
	roster := must(veilfit.NewRoster(key))
	check(roster.AddServer("store", veilfit.RoleStore, must(storeIdentity.Public())))
	check(roster.AddServer("lead", veilfit.RoleLead, must(leadIdentity.Public())))

	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	storeEnd, leadEnd := net.Pipe()

	lead := must(veilfit.NewNode(leadIdentity, shares[1], roster))
	go func() {
		var network veilfit.Network
		defer network.Close()
		network.Attach("store", leadEnd)
		must(lead.Serve()).Run(ctx, &network)
	}()

	store := must(veilfit.NewStore(storeIdentity, shares[0], roster))
	var network veilfit.Network
	defer network.Close()
	network.Attach("lead", storeEnd)
	product := must(must(store.Multiply(encrypt(-6), encrypt(-7))).Run(ctx, &network))
	fmt.Println(must(must(secret.Decrypt(product)).Int64s()))
	// Output: [42]
}
