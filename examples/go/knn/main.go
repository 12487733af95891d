// Command knn is a private kNN service over TCP: a model owner's server, and its clients. See README.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/signal"
	"strconv"

	"veilfit"
)

const usage = `usage:
  knn identity NAME                                    writes NAME.key and NAME.pub
  knn prepare OWNER.key SCHEMA.json TRAIN.csv K MODEL  writes the encrypted MODEL
  knn serve ADDRESS OWNER.key MODEL CLIENT.pub...      answers those clients
  knn [-trace] ask ADDRESS CLIENT.key OWNER.pub SCHEMA.json
                                                       prints a label for each row of standard input`

func main() {
	trace := flag.Bool("trace", false, "show each step of a query")
	flag.Usage = func() { fmt.Fprintln(os.Stderr, usage) }
	flag.Parse()
	if err := run(flag.Args(), *trace); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string, trace bool) error {
	switch {
	case len(args) == 2 && args[0] == "identity":
		return makeIdentity(args[1])
	case len(args) == 6 && args[0] == "prepare":
		k, err := strconv.Atoi(args[4])
		if err != nil {
			return fmt.Errorf("K: %w", err)
		}
		return prepare(args[1], args[2], args[3], k, args[5])
	case len(args) >= 5 && args[0] == "serve":
		s, err := loadServer(args[2], args[3], args[4:])
		if err != nil {
			return err
		}
		listener, err := net.Listen("tcp", args[1])
		if err != nil {
			return err
		}
		fmt.Println("listening on", listener.Addr())
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
		defer stop()
		return s.serve(ctx, listener)
	case len(args) == 5 && args[0] == "ask":
		c, err := dial(args[1], args[2], args[3], args[4])
		if err != nil {
			return err
		}
		defer c.network.Close()
		if trace {
			c.traceTo(os.Stderr)
		}
		return c.answerAll(context.Background(), os.Stdin, os.Stdout)
	}
	return errors.New(usage)
}

func makeIdentity(name string) error {
	identity, err := veilfit.GenerateIdentity()
	if err != nil {
		return err
	}
	public, err := identity.Public()
	if err != nil {
		return err
	}
	if err := create(name+".key", 0o600, identity.MarshalBinary); err != nil {
		return err
	}
	return create(name+".pub", 0o644, public.MarshalBinary)
}
