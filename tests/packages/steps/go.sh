# The program in docs/go.md, which classifies text, as a vendored module against the installed library.
needs Go go pkg-config

cp -r "$ROOT/bindings/go" binding
mkdir user
cd user
# The first block is the top of the file, and the others are the body of main.
awk '/^```/ { inside = $0 == "```go"; if (inside && ++blocks == 2) print "func main() {"; next }
    inside
    END { print "}" }' "$ROOT/docs/go.md" >main.go
sed -n 's|.*// prints ||p' main.go >expected
grep -Fx '[spam]' expected

go mod init user
go mod edit -require veilfit@v0.1.0 -replace veilfit=../binding
go mod vendor
rm -r ../binding

export GOPROXY=off GOEXPERIMENT=cgocheck2 LD_LIBRARY_PATH=$PREFIX/lib
go build -race
ldd user | grep -F "$PREFIX/lib/libveilfit.so"
./user | diff expected -
