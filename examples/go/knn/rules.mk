# The kNN service in Go.

TESTS += $(call needs,Go,go pkg-config,test-go-knn)
LINTS += $(call needs,Go,go gofmt pkg-config,lint-go-knn)

.PHONY: test-go-knn lint-go-knn

test-go-knn: $(LIBRARY)
	$(GO_ENV) GOEXPERIMENT=cgocheck2 go test -C examples/go/knn -race -count=1 .

lint-go-knn: build/lib/pkgconfig/veilfit.pc
	! gofmt -l examples/go/knn | grep .
	$(GO_ENV) go vet -C examples/go/knn .
