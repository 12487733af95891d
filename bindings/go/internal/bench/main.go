// bench SECRET-KEY times the same calls from Go and from C, turn about, in the CPU time of the whole process, which
// includes Go's collector. A row that makes an object frees it too.
package main

// #cgo pkg-config: veilfit
// #include <time.h>
// #include "calls.h"
import "C"

import (
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"slices"

	"veilfit"
)

const batchSize = 256

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func discard(object io.Closer, err error) { must(object, err).Close() }

// micros is the CPU time of work.
func micros(work func()) float64 {
	start := C.clock()
	work()
	return float64(C.clock()-start) * 1e6 / C.CLOCKS_PER_SEC
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// compare prints the medians, over a second of short rounds, of C's time for one call and of what Go adds to it.
func compare(name string, times int, inC func(times C.int), inGo func()) {
	var base, added []float64
	for spent := 0.0; spent < 1e6 || len(base) < 11; {
		c := micros(func() { inC(C.int(times)) })
		g := micros(func() {
			for range times {
				inGo()
			}
		})
		base, added = append(base, c/float64(times)), append(added, (g-c)/float64(times))
		spent += c + g
	}
	fmt.Printf("%-24s %12.3f %+12.3f %+8.1f%%\n", name, median(base), median(added), 100*median(added)/median(base))
}

func main() {
	veilfit.SetThreads(1)
	saved, numbers := must(os.ReadFile(os.Args[1])), make([]int64, batchSize)
	for i := range numbers {
		numbers[i] = math.MaxUint32 - int64(i)
	}
	C.prepare((*C.uint8_t)(&saved[0]), C.size_t(len(saved)), (*C.int64_t)(&numbers[0]), batchSize)
	secret, r := must(veilfit.LoadSecretKey(saved)), must(veilfit.IntegerRange(0, math.MaxUint32))
	key, share, plain := must(secret.PublicKey()), must(secret.Split(2, 2))[0], must(veilfit.FromInt64s(r, numbers...))
	one, batch := must(key.Encrypt(must(veilfit.FromInt64s(r, numbers[0])))), must(key.Encrypt(plain))

	fmt.Printf("%d bits, %s kernel, one thread, batches of %d\n", must(key.Bits()), veilfit.KernelName(), batchSize)
	fmt.Printf("%-24s %12s %12s\n", "", "C, µs", "Go adds, µs")
	compare("length", 100_000, func(n C.int) { C.c_len(n) }, func() { must(batch.Len()) })
	compare("new range", 20_000, func(n C.int) { C.c_range(n) }, func() { discard(veilfit.IntegerRange(0, 1)) })
	compare("add, alone", 1000, func(n C.int) { C.c_add_one(n) }, func() { discard(one.Add(one)) })
	compare("add, batch", 10, func(n C.int) { C.c_add(n) }, func() { discard(batch.Add(batch)) })
	compare("times, batch", 1, func(n C.int) { C.c_times(n) }, func() { discard(batch.Times(plain)) })
	compare("encrypt and save, batch", 1, func(n C.int) { C.c_encrypt(n) }, func() {
		values := must(veilfit.FromInt64s(r, numbers...))
		defer values.Close()
		encrypted := must(key.Encrypt(values))
		defer encrypted.Close()
		must(encrypted.MarshalBinary())
	})
	compare("partial, batch", 1, func(n C.int) { C.c_partial(n) }, func() { discard(share.Partial(batch)) })
	compare("decrypt, batch", 1, func(n C.int) { C.c_decrypt(n) }, func() {
		values := must(secret.Decrypt(batch))
		defer values.Close()
		must(values.Int64s())
	})
}
