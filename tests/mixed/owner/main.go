// An owner of examples/java/system, whose README gives the files and the wire format.
//
//	owner FOLDER upload|classify NAME FILE
//	owner FOLDER train
package main

import (
	"encoding/binary"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	. "mixed/host"
	"veilfit"
)

func main() {
	verb := os.Args[2]
	if verb == "train" {
		fmt.Printf("%s\n", request(verb, nil))
		return
	}
	name, file := os.Args[3], os.Args[4]
	owner := Must(veilfit.NewOwner(
		Must(veilfit.LoadIdentity(read(name, "identity"))),
		Must(veilfit.LoadOwnerSecretKey(read(name, "owner-key"))),
		Must(veilfit.LoadRoster(read("public", "roster")))))
	schema := Must(veilfit.LoadTextSchema(read("public", "schema")))

	var labels, texts []string
	for line := range strings.Lines(string(Must(os.ReadFile(file)))) {
		label, text, _ := strings.Cut(line, "\t")
		labels, texts = append(labels, label), append(texts, text)
	}
	documents := Must(veilfit.NewDocuments(Must(schema.Features()), texts...))

	if verb == "upload" {
		fmt.Printf("%s\n", request(verb, Must(owner.TextUpload(schema, filepath.Base(file), documents, labels))))
	} else {
		query := Must(owner.TextQuery(schema, documents))
		fmt.Println(strings.Join(Must(owner.TextLabels(schema, query, request(verb, query))), "\n"))
	}
}

func read(party, file string) []byte {
	return Must(os.ReadFile(filepath.Join(os.Args[1], party, file)))
}

func request(verb string, body []byte) []byte {
	store := Must(net.Dial("tcp", "127.0.0.1:"+string(read("public", "store.port"))))
	defer store.Close()
	Check(store.SetDeadline(time.Now().Add(5 * time.Minute)))
	for _, frame := range [][]byte{[]byte(verb), body} {
		Must(store.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(frame))), frame...)))
	}
	status, reply := readFrame(store), readFrame(store)
	if string(status) != "ok" {
		log.Fatalf("the store says: %s", reply)
	}
	return reply
}

func readFrame(store io.Reader) []byte {
	var size uint32
	Check(binary.Read(store, binary.BigEndian, &size))
	frame := make([]byte, size)
	Must(io.ReadFull(store, frame))
	return frame
}
