package main

import (
	"context"
	"encoding/csv"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"veilfit"
)

// A service is a server on loopback that lets in ann, bo and cy, but not eve.
type service struct{ folder, address string }

func (s service) file(name string) string { return filepath.Join(s.folder, name) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T) service {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	s := service{t.TempDir(), listener.Addr().String()}
	for _, name := range []string{"owner", "bo", "cy", "eve"} {
		check(t, run([]string{"identity", s.file(name)}, false))
	}
	// Ann's files have format 1, whose public half is saved otherwise than the one that her key now gives.
	for name, fixture := range map[string]string{"ann.key": "ann.identity", "ann.pub": "ann.public-identity"} {
		saved, err := os.ReadFile("../../../tests/fixtures/v1/" + fixture)
		check(t, err)
		check(t, os.WriteFile(s.file(name), saved, 0o600))
	}
	check(t, run([]string{"prepare", s.file("owner.key"), "schema.json", "fruit.csv", "3", s.file("model")}, false))
	clients := []string{s.file("ann.pub"), s.file("bo.pub"), s.file("cy.pub")}
	server, err := loadServer(s.file("owner.key"), s.file("model"), clients)
	check(t, err)

	stopped := make(chan error)
	go func() { stopped <- server.serve(t.Context(), listener) }()
	t.Cleanup(func() { check(t, <-stopped) })
	return s
}

func (s service) dial(t *testing.T, name, owner string) *client {
	c, err := dial(s.address, s.file(name+".key"), s.file(owner+".pub"), "schema.json")
	check(t, err)
	t.Cleanup(func() { c.network.Close() })
	return c
}

func ask(c *client, lines string) (string, error) {
	var out strings.Builder
	err := c.answerAll(context.Background(), strings.NewReader(lines), &out)
	return out.String(), err
}

func TestSeveralClientsAreAnsweredAtOnce(t *testing.T) {
	s := start(t)
	cases := []struct{ name, lines, labels string }{
		{"ann", "7.5,7.2,smooth\n4.5,5,smooth\n", "apple\nplum\n"},
		{"bo", "6.5,7.5,rough\n6.5,7.5,smooth\n\n", "lemon\napple\n"},
		{"cy", "4,4,\n", "plum\n"},
		{"cy", "6,9,rough", "lemon\n"},
	}
	// Every client stops in the middle of its first query until all are that far.
	var midway, done sync.WaitGroup
	midway.Add(len(cases))
	for _, each := range cases {
		c, arrive := s.dial(t, each.name, "owner"), sync.OnceFunc(midway.Done)
		c.network.Notify = func(event veilfit.Event) {
			if event.Step == "nearest" {
				arrive()
				midway.Wait()
			}
		}
		done.Go(func() {
			defer arrive()
			for range 2 {
				if labels, err := ask(c, each.lines); labels != each.labels || err != nil {
					t.Errorf("%s got %q, %v", each.name, labels, err)
				}
			}
		})
	}
	done.Wait()
}

func TestFailedClientsDoNotDisturbOthers(t *testing.T) {
	s := start(t)
	leaver := s.dial(t, "bo", "owner")
	leaver.network.Notify = func(event veilfit.Event) {
		if event.Step == "distances" {
			leaver.network.Close()
		}
	}
	for _, each := range []struct {
		c     *client
		lines string
		want  error
	}{
		{s.dial(t, "eve", "owner"), "7,7,smooth", veilfit.ErrPeerGone},
		{s.dial(t, "ann", "eve"), "7,7,smooth", veilfit.ErrLink},
		{s.dial(t, "ann", "owner"), "70,7,smooth", veilfit.ErrRange},
		{s.dial(t, "ann", "owner"), "7,7,smooth,4,4,smooth", csv.ErrFieldCount},
		{leaver, "7,7,smooth", veilfit.ErrClosed},
	} {
		if labels, err := ask(each.c, each.lines); labels != "" || !errors.Is(err, each.want) {
			t.Errorf("got %q, %v; want %v", labels, err, each.want)
		}
	}

	var trace strings.Builder
	c := s.dial(t, "ann", "owner")
	c.traceTo(&trace)
	if labels, err := ask(c, "7,7,smooth"); labels != "apple\n" || !strings.Contains(trace.String(), "vote 1/1") {
		t.Errorf("got %q, %v, after %s", labels, err, &trace)
	}
}
