# The Go binding.

include examples/go/knn/rules.mk

TESTS += $(call needs,Go,go pkg-config,test-go)
LINTS += $(call needs,Go,go gofmt pkg-config,lint-go)

GO_ENV = PKG_CONFIG_PATH='$(CURDIR)/build/lib/pkgconfig' LD_LIBRARY_PATH='$(CURDIR)/build/lib'

.PHONY: test-go lint-go bench-go

# Go's test cache does not see the C library change, hence -count=1.
test-go: $(LIBRARY)
	tests/c/wrapped go
	$(GO_ENV) GOEXPERIMENT=cgocheck2 go test -C bindings/go -race -count=1 .

lint-go: build/lib/pkgconfig/veilfit.pc
	! gofmt -l bindings/go tests/mixed | grep .
	$(GO_ENV) go vet -C bindings/go ./...
	$(GO_ENV) go vet -C tests/mixed ./...

bench-go: $(LIBRARY)
	$(GO_ENV) go run -C bindings/go ./internal/bench '$(CURDIR)/tests/fixtures/secret-2048.key'
