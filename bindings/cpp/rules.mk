# The C++ tests. The files in tests/cpp make up one program. tests/packages builds examples/cpp.

CPP_TEST_OBJECTS := $(patsubst tests/cpp/%.cpp,build/tests/cpp/%.o,$(wildcard tests/cpp/*.cpp))

.PHONY: test-cpp
TESTS += $(call needs,C++,$(firstword $(CXX)),test-cpp)

build/tests/cpp/%.o: tests/cpp/%.cpp $(wildcard tests/cpp/*.hpp) $(HEADERS)
	@mkdir -p $(@D)
	$(COMPILE_CXX) -c -o $@ $<

build/bin/cpp-tests: $(CPP_TEST_OBJECTS) | build/lib/libveilfit.so
	$(COMPILE_CXX) -o $@ $^ $(LINK)

build/bin/cpp-docs: docs/cpp.md tests/c/snippets.awk $(HEADERS) | build/lib/libveilfit.so
	awk -v language=cpp -f tests/c/snippets.awk $< | $(COMPILE_CXX) -o $@ -x c++ - $(LINK)

build/bin/hospitals: examples/cpp/hospitals.cpp $(HEADERS) | build/lib/libveilfit.so
	$(COMPILE_CXX) -o $@ $< $(LINK)

test-cpp: build/bin/cpp-tests build/bin/cpp-docs build/bin/hospitals
	tests/c/wrapped c++
	tests/c/exports build/lib/libveilfit.so $(CPP_TEST_OBJECTS)
	tests/c/standards c++ $(COMPILE_CXX)
	build/bin/cpp-tests
	build/bin/cpp-docs
	build/bin/hospitals >/dev/null
