// add OWNER-PUBLIC-KEY NUMBER copies an encrypted number from standard input to standard output, with NUMBER added.
package main

import (
	"io"
	"os"

	. "mixed/host"
	"veilfit"
)

func main() {
	key := Must(veilfit.LoadOwnerPublicKey(Must(os.ReadFile(os.Args[1]))))
	x := Must(veilfit.LoadCiphertexts(Must(key.Key()), Must(io.ReadAll(os.Stdin))))
	y := Must(key.Encrypt(Must(veilfit.FromStrings(Must(x.Range()), os.Args[2]))))
	Must(os.Stdout.Write(Must(Must(x.Add(y)).MarshalBinary())))
}
