# make            the libraries, in build/lib
# make demo       classify a sample corpus under a threshold key, from C
# make test       every test in every language; with CI=1, a missing toolchain is a failure
# make valgrind   the C tests, and the test for constant time, under Valgrind
# make faults     10,000 faults of a hostile network
# make mutants    take each protection out in turn, and see its test fail
# make fuzz       the fuzzers, for ten minutes each
# make lint       formatters and linters
# make bench      time every operation and system; bench-peers does so against other libraries
# make header     regenerate include/veilfit.h
# make install    honours PREFIX, LIBDIR, INCLUDEDIR and DESTDIR
# make clean
#
# PROFILE=dev builds the libraries with debug checks, sharing its work with `cargo test`.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
PROFILE ?= release
CARGO ?= cargo
CARGO_TARGET_DIR ?= target
CFLAGS ?= -O1 -g
CXXFLAGS ?= -g

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
# Until 1.0, each minor version is a new ABI.
ABI := $(basename $(VERSION))
SYSTEM_LIBS := -lpthread -ldl -lm
RUST_SOURCES := Cargo.toml Cargo.lock $(shell find src -name '*.rs')
HEADERS := $(wildcard include/*.h include/*.hpp include/veilfit/*.hpp)
LIBRARY := build/lib/libveilfit.so build/lib/libveilfit.a build/lib/pkgconfig/veilfit.pc

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Werror
COMPILE_C = $(CC) -std=c23 $(WARNINGS) -Iinclude -Iexamples/c/common $(CPPFLAGS) $(CFLAGS)
COMPILE_CXX = $(CXX) -std=c++23 $(WARNINGS) -Iinclude $(CPPFLAGS) $(CXXFLAGS)
# For programs in build/bin.
LINK = $(LDFLAGS) -Lbuild/lib -Wl,-rpath,'$$ORIGIN/../lib' -lveilfit -pthread -lm

.PHONY: all demo test test-rust test-packages valgrind lint lint-rust header install clean
.DELETE_ON_ERROR:

all: $(LIBRARY)

# The libraries

build/%.profile:
	@mkdir -p build/bin build/lib/pkgconfig
	@rm -f build/*.profile && touch $@

# Naming a test gives the dependencies the features that `cargo test` builds them with.
build/cargo.a: $(RUST_SOURCES) build/$(PROFILE).profile
	$(CARGO) build --locked --profile $(PROFILE) --lib $(if $(filter dev,$(PROFILE)),--test header)
	cp $(CARGO_TARGET_DIR)/$(PROFILE:dev=debug)/libveilfit.a $@

# One object whose only global symbols are veilfit_*, so that it cannot clash with another Rust library.
build/veilfit.o: build/cargo.a
	$(LD) -r --force-group-allocation -o $@ $< \
	    $$(readelf -sW $< | awk '$$4 == "FUNC" && $$8 ~ /^veilfit_/ { print "-u", $$8 }')
	objcopy --wildcard --keep-global-symbol='veilfit_*' --remove-section='.llvm*' $@

build/lib/libveilfit.a: build/veilfit.o
	rm -f $@ && $(AR) rcs $@ $<

# Linked here because a SONAME set through cargo would pass on to every cdylib that depends on the crate.
build/lib/libveilfit.so: build/veilfit.o
	$(CC) -shared $(LDFLAGS) -o $@.$(VERSION) $< $(SYSTEM_LIBS) \
	    -Wl,-soname,$(@F).$(ABI),--gc-sections,-z,defs,-z,relro,-z,now
	ln -sf $(@F).$(VERSION) $@.$(ABI)
	ln -sf $(@F).$(ABI) $@

# $(call configure,LIBDIR,INCLUDEDIR) TEMPLATE
configure = sed -e 's|@VERSION@|$(VERSION)|; s|@ABI@|$(ABI)|; s|@SYSTEM_LIBS@|$(SYSTEM_LIBS)|' \
    -e 's|@LIBDIR@|$1|; s|@INCLUDEDIR@|$2|' -e "s|@LIB_TO_INCLUDE@|$$(realpath -ms --relative-to='$1' '$2')|"

# With PKG_CONFIG_PATH=build/lib/pkgconfig, a host builds against the checkout.
build/lib/pkgconfig/veilfit.pc: bindings/c/veilfit.pc.in Cargo.toml build/$(PROFILE).profile
	@$(call configure,$(CURDIR)/build/lib,$(CURDIR)/include) $< >$@

install: lib = $(DESTDIR)$(LIBDIR)
install: $(LIBRARY)
	for header in $(HEADERS:include/%=%); do \
	    install -Dm644 include/$$header '$(DESTDIR)$(INCLUDEDIR)'/$$header || exit; \
	done
	install -d '$(lib)/pkgconfig' '$(lib)/cmake/veilfit'
	install -m755 build/lib/libveilfit.so.$(VERSION) '$(lib)'
	install -m644 build/lib/libveilfit.a '$(lib)'
	cp -Pf build/lib/libveilfit.so build/lib/libveilfit.so.$(ABI) '$(lib)'
	for file in pkgconfig/veilfit.pc cmake/veilfit/veilfitConfig.cmake cmake/veilfit/veilfitConfigVersion.cmake; do \
	    $(call configure,$(LIBDIR),$(INCLUDEDIR)) bindings/c/$${file##*/}.in >'$(lib)'/$$file && \
	    chmod 644 '$(lib)'/$$file || exit; \
	done

header:
	VEILFIT_WRITE_HEADER=1 $(CARGO) test --test header

clean:
	$(CARGO) clean
	rm -rf build

# Tests and linters
#
# Each bindings/*/rules.mk adds its targets to TESTS and LINTS, through `needs` if they take more tools:
#
#     TESTS += $(call needs,Go,go gofmt,test-go)
#
# They can depend on $(LIBRARY).

# $(call needs,LANGUAGE,TOOLS,TARGETS) is TARGETS if every tool is on the PATH, and else a note of the skip.
missing = $(strip $(foreach tool,$1,$(if $(shell command -v $(tool)),,$(tool))))
needs = $(if $(call missing,$2),skipped/$1/$(firstword $(call missing,$2)),$3)

define report-skips
@for skip in $(sort $(filter skipped/%,$1)); do echo "$$skip" | sed 's|skipped/\(.*\)/|SKIPPED \1: no |'; done
@$(if $(and $(filter skipped/%,$1),$(CI)),echo 'With CI set a skip is a failure.' >&2; exit 1)
endef

TESTS := test-rust
LINTS := lint-rust
include $(sort $(wildcard bindings/*/rules.mk tests/*/rules.mk)) benches/rules.mk
TESTS += test-packages

# These share Maven's folders, so in `make -j test` they take turns. Maven also runs cargo, which can replace the
# library that a doctest is about to link.
ifneq ($(filter test,$(MAKECMDGOALS)),)
test-java: | test-rust
test-mixed: | $(filter test-java,$(TESTS))
test-packages: | test-rust $(filter test-java test-mixed,$(TESTS))
lint-java: | test-packages
endif

test: $(filter-out skipped/%,$(TESTS))
	$(call report-skips,$(TESTS))

lint: $(filter-out skipped/%,$(LINTS))
	$(call report-skips,$(LINTS))

test-rust:
	$(CARGO) test --locked

# STEPS may name some of tests/packages/steps.
test-packages: $(LIBRARY)
	+tests/packages/run $(STEPS)

lint-rust:
	$(CARGO) fmt --check
	$(CARGO) clippy --locked --all-targets -- -D warnings
	$(CARGO) clippy --locked --no-default-features -- -D warnings
