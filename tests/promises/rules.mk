# The long checks. `make test` runs a sample of the faults.

.PHONY: faults

faults:
	$(CARGO) test --locked --test promises ten_thousand_faults -- --ignored --nocapture
