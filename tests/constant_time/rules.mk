# Branches and addresses that depend on secrets, found by Valgrind.

.PHONY: constant-time
valgrind: constant-time

# -rdynamic lets the library find the program's own getrandom.
build/bin/constant-time: tests/constant_time/main.c include/veilfit.h | build/lib/libveilfit.so
	$(COMPILE_C) -rdynamic -o $@ $< $(LINK)

constant-time: build/bin/constant-time
	valgrind --quiet --error-exitcode=1 --suppressions=tests/constant_time/public.supp $<
