# Programs in C, Go and Java that work together.

TESTS += $(call needs,mixed-languages,$(firstword $(CC)) go pkg-config javac mvn,test-mixed)

.PHONY: test-mixed

build/bin/mixed-%: tests/mixed/%.c tests/mixed/files.h examples/c/common/host.h include/veilfit.h | build/lib/libveilfit.so
	$(COMPILE_C) -o $@ $< $(LINK)

test-mixed: $(LIBRARY) build/bin/mixed-encrypt build/bin/mixed-node
	$(GO_ENV) go build -C tests/mixed -buildvcs=false -o '$(CURDIR)/build/tests/mixed/' ./add ./owner
	$(MAVEN) --quiet --file examples/java --projects system --also-make process-classes
	$(GO_ENV) tests/mixed/run
