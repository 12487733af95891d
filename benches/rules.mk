# make bench         every operation and system, then each binding against C; with ARGS, what those name
# make bench-peers   the same operations in other libraries, which it installs in PEERS
#
# ARGS=--help lists the options of either. docs/performance.md has the method.

PEERS ?= build/peers
BINDING_BENCHES := $(call needs,Java,javac mvn,bench-java) $(call needs,Go,go,bench-go)

LINTS += $(call needs,Python,ruff mypy,lint-python)

.PHONY: bench bench-peers lint-python

# A copy, since cargo would build the library again each time that a binding has built it with other features.
build/bin/speed: $(wildcard benches/speed/*.rs) $(RUST_SOURCES) build/$(PROFILE).profile
	cp "$$($(CARGO) build --locked --profile $(PROFILE) --bench speed --message-format json-render-diagnostics | \
	    sed -n 's|.*"executable":"\([^"]*/speed-[^"]*\)".*|\1|p')" $@

bench: build/bin/speed
	@$< $(ARGS)
ifndef ARGS
	@$(foreach target,$(filter-out skipped/%,$(BINDING_BENCHES)),$(MAKE) --silent $(target) &&) true
	$(call report-skips,$(BINDING_BENCHES))
endif

# Only a run of everything redraws the chart in the docs.
bench-peers: build/bin/speed
	@python3 -B benches/peers/compare.py --scratch '$(PEERS)' --speed $< $(or $(ARGS),--chart docs/peers.svg)

lint-python:
	ruff format --no-cache --check benches/peers
	ruff check --no-cache benches/peers
	mypy --cache-dir build/mypy --config-file benches/peers/pyproject.toml benches/peers
