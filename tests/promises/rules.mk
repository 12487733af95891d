# The long checks. `make test` runs a sample of the faults, and no fuzzing.

FUZZ_SECONDS ?= 600
FUZZ_TARGETS := saved text messages
# Coverage needs no nightly compiler once there is no sanitizer. Tracing comparisons would slow the arithmetic down.
FUZZ = RUSTC_BOOTSTRAP=1 $(CARGO) fuzz $1 --sanitizer none --no-trace-compares --codegen-units 16

.PHONY: faults mutants longest-sums fuzz fuzz-build $(FUZZ_TARGETS:%=fuzz-%)

faults:
	$(CARGO) test --locked --test promises ten_thousand_faults -- --ignored --nocapture

mutants:
	tests/promises/mutants

# The largest matrix product, which takes 2 GiB.
longest-sums:
	$(CARGO) test --locked --lib the_longest_sums -- --ignored

# Needs `cargo install cargo-fuzz`. Inputs that fail are left in fuzz/artifacts.
fuzz: $(FUZZ_TARGETS:%=fuzz-%)

fuzz-build:
	cp Cargo.lock fuzz/
	$(call FUZZ,build)

fuzz-saved: SEEDS := $(filter-out %.json,$(wildcard tests/fixtures/v*/*))
fuzz-text: SEEDS := $(wildcard tests/fixtures/v1/*.json fuzz/seeds/*)
fuzz-messages: LENGTH := -max_len=64 -len_control=0

# Inputs differ a thousandfold in their time, so the quick ones get more turns.
$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: fuzz-build
	mkdir -p fuzz/corpus/$*
	@$(if $(SEEDS),cp $(SEEDS) fuzz/corpus/$*)
	$(call FUZZ,run) $* -- -max_total_time=$(FUZZ_SECONDS) -rss_limit_mb=1024 -timeout=120 \
	    -entropic_scale_per_exec_time=1 -print_final_stats=1 $(LENGTH)
