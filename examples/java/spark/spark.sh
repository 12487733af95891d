#!/bin/bash
# Encrypts on a Spark cluster of two executor processes on the loopback interface, or gathers the uploads.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
export SPARK_HOME=$here/target/home SPARK_SCALA_VERSION=2.13 SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=localhost
exec java "@$here/java.options" -cp "$here/target/classes:$(<"$here/target/classpath")" example.spark.Main "$@"
