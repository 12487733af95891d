TESTS += $(call needs,Java,javac mvn,test-java)
LINTS += lint-java-native $(call needs,Java,javac mvn,lint-java)

# Maven runs cargo with the library's own arguments, so that the two share one build of it.
JNI_CARGO = --profile $(PROFILE) --package veilfit --lib $(if $(filter dev,$(PROFILE)),--test header)
MAVEN = mvn --batch-mode --no-transfer-progress -Dcargo.arguments='$(JNI_CARGO)' \
    -Dcargo.output='$(abspath $(CARGO_TARGET_DIR))/$(PROFILE:dev=debug)'

.PHONY: test-java lint-java lint-java-native install-java bench-java

# Into the local Maven repository.
install-java:
	$(MAVEN) --quiet --file bindings/java install -Dmaven.test.skip $(MAVEN_FLAGS)

# Compiling in the foreground and a small young generation end the warm-up within the first rounds.
bench-java: $(LIBRARY)
	$(MAVEN) --quiet --file bindings/java process-classes
	$(COMPILE_C) -O2 bindings/java/bench/bench.c -o build/bin/bench-java $(LINK)
	java -Xbatch -Xmn8m --enable-native-access=ALL-UNNAMED -cp bindings/java/target/classes \
	    bindings/java/bench/Bench.java build/bin/bench-java

# The examples' build includes the binding's.
test-java:
	$(MAVEN) --file examples/java test

# The compiler runs with -Xlint:all, -Xdoclint and -Werror, and a warning from javadoc is a failure.
lint-java:
	$(MAVEN) --quiet --file examples/java test-compile
	$(MAVEN) --quiet --file bindings/java javadoc:javadoc
	javac -Xlint:all -Werror -cp bindings/java/target/classes -d build/java bindings/java/bench/Bench.java
	$(COMPILE_C) -fsyntax-only bindings/java/bench/bench.c

lint-java-native:
	$(CARGO) fmt --check --package veilfit-jni
	$(CARGO) clippy --locked --package veilfit-jni -- -D warnings
