TESTS += $(call needs,Java,javac mvn,test-java)
LINTS += lint-java-native $(call needs,Java,javac mvn,lint-java)

# Maven runs cargo with the library's own arguments, so that the two share one build of it.
JNI_CARGO = --profile $(PROFILE) --package veilfit --lib $(if $(filter dev,$(PROFILE)),--test header)
MAVEN = mvn --batch-mode --no-transfer-progress -Dcargo.arguments='$(JNI_CARGO)' \
    -Dcargo.output='$(abspath $(CARGO_TARGET_DIR))/$(PROFILE:dev=debug)'

.PHONY: test-java lint-java lint-java-native

# The examples' build includes the binding's.
test-java:
	$(MAVEN) --file examples/java test

# The compiler runs with -Xlint:all, -Xdoclint and -Werror.
lint-java:
	$(MAVEN) --quiet --file examples/java test-compile

lint-java-native:
	$(CARGO) fmt --check --package veilfit-jni
	$(CARGO) clippy --locked --package veilfit-jni -- -D warnings
