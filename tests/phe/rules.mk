# The command against the real python-paillier, which is installed from PyPI into build/.

.PHONY: test-phe lint-phe
TESTS += $(call needs,python-paillier,python3,test-phe)
LINTS += $(call needs,Python,ruff,lint-phe)

build/phe/bin/pheutil:
	python3 -m venv build/phe
	build/phe/bin/pip install --quiet --disable-pip-version-check phe==1.5.0 click==8.5.1

# The Rust tests build the command.
test-phe: build/phe/bin/pheutil test-rust
	build/phe/bin/python tests/phe/interop.py $(CARGO_TARGET_DIR)/debug/veilfit

lint-phe:
	ruff format --no-cache --check tests/phe
	ruff check --no-cache tests/phe
