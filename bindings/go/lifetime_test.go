package veilfit_test

import (
	"errors"
	"io"
	"runtime"
	"sync"
	"testing"
	"time"

	"veilfit"
)

func together(count int, work func(i int)) {
	var group sync.WaitGroup
	for i := range count {
		group.Go(func() { work(i) })
	}
	group.Wait()
}

func TestUseAfterClose(t *testing.T) {
	x := encrypt(1)
	copied := *x
	task := must(deploy(t).store.Multiply(x, x))
	for _, closer := range []io.Closer{x, x, task, task, (*veilfit.Range)(nil), new(veilfit.Range), new(veilfit.Task[int])} {
		check(closer.Close())
	}
	for _, err := range []error{
		failure(x.Len()),
		failure(copied.MarshalBinary()),
		failure(secret.Decrypt(x)),
		failure(new(veilfit.PublicKey).Bits()),
		failure(task.NextEvent()),
		failure(task.Result()),
		task.Receive("lead", nil),
	} {
		fails(t, err, veilfit.ErrClosed)
	}
}

func TestCloseRacesCalls(t *testing.T) {
	for range 50 {
		x, used := encrypt(20, 22), make(chan struct{}, 1)
		together(4, func(i int) {
			if i == 0 {
				<-used
				x.Close()
				return
			}
			for {
				sum, err := x.Sum()
				if errors.Is(err, veilfit.ErrClosed) {
					return
				}
				equal(t, must(must(sum, err).Len()), 1)
				select {
				case used <- struct{}{}:
					runtime.Gosched()
				default:
				}
			}
		})
	}
}

func TestGoroutinesShareAKey(t *testing.T) {
	sums := make([]*veilfit.Ciphertexts, 16)
	together(len(sums), func(i int) {
		sums[i] = encrypt(-1)
		for range 99 {
			sums[i] = must(sums[i].Add(encrypt(-1)))
		}
	})
	for _, sum := range sums[1:] {
		sums[0] = must(sums[0].Add(sum))
	}
	equal(t, decrypt(sums[0], nil), []int64{-1600})
}

func TestUnreachableArgumentsOutliveTheirCall(t *testing.T) {
	done := make(chan struct{})
	together(2, func(i int) {
		if i == 0 {
			defer close(done)
			for range 10 {
				equal(t, decrypt(must(fixture("2048").PublicKey()).Encrypt(plain(make([]int64, 64)...))), make([]int64, 64))
			}
			return
		}
		for {
			select {
			case <-done:
				return
			case <-time.After(time.Millisecond):
				runtime.GC()
			}
		}
	})
}

// A store is busy for exactly as long as its task exists, which shows when the task is freed.
func TestForgottenTaskIsFreed(t *testing.T) {
	store, x := deploy(t).store, encrypt(1)
	task := must(store.Multiply(x, x))
	runtime.GC()
	fails(t, failure(store.Multiply(x, x)), veilfit.ErrBusy)
	runtime.KeepAlive(task)
	for range 1000 {
		runtime.GC()
		if failure(store.Multiply(x, x)) == nil {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Error("the task was never freed")
}

func TestTaskKeepsWhatItNeeds(t *testing.T) {
	d, x := deploy(t).serve(t), encrypt(-6)
	task := must(d.store.Multiply(x, x))
	x.Close()
	d.store.Close()
	d.roster.Close()
	equal(t, decrypt(run(d, task)), []int64{36})
}
