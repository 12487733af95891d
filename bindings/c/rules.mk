# The C examples and tests. Each examples/c/*.c is a program; the files in tests/c make up one.

EXAMPLE_COMMON := examples/c/common/host.h
C_EXAMPLES := $(patsubst examples/c/%.c,build/bin/%,$(wildcard examples/c/*.c))
C_TEST_OBJECTS := $(patsubst tests/c/%.c,build/tests/c/%.o,$(wildcard tests/c/*.c))

.PHONY: test-c
TESTS += $(call needs,C,$(firstword $(CC)),test-c)

$(C_EXAMPLES): build/bin/%: examples/c/%.c $(EXAMPLE_COMMON) include/veilfit.h | build/lib/libveilfit.so
	$(COMPILE_C) -o $@ $< $(LINK)

demo: build/bin/text_bayes
	@$<

build/tests/c/%.o: tests/c/%.c $(wildcard tests/c/*.h) $(EXAMPLE_COMMON) include/veilfit.h
	@mkdir -p $(@D)
	$(COMPILE_C) -c -o $@ $<

build/tests/misuse.c: tests/c/misuse.awk include/veilfit.h
	@mkdir -p $(@D)
	awk -f $^ >$@

# -rdynamic lets the library find the tests' own getrandom.
build/bin/c-tests: $(C_TEST_OBJECTS) build/tests/misuse.c | build/lib/libveilfit.so
	$(COMPILE_C) -Itests/c -rdynamic -o $@ $^ $(LINK)

build/bin/c-docs: docs/c-api.md tests/c/snippets.awk include/veilfit.h | build/lib/libveilfit.so
	awk -v language=c -f tests/c/snippets.awk $< | $(COMPILE_C) -o $@ -x c - $(LINK)

test-c: build/bin/c-tests build/bin/c-docs $(C_EXAMPLES)
	tests/c/exports build/lib/libveilfit.so $(C_TEST_OBJECTS)
	tests/c/standards c $(COMPILE_C)
	build/bin/c-tests
	build/bin/c-docs
	for example in $(C_EXAMPLES); do $$example >/dev/null || exit; done

# Tables that live as long as the process are not leaks; some are held by interior pointers only.
valgrind: build/bin/c-tests
	valgrind --quiet --error-exitcode=1 --leak-check=full --show-leak-kinds=definite,indirect \
	    --errors-for-leak-kinds=definite,indirect $< --quick
