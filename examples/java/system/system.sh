#!/bin/bash
# Runs a dealer, a store, four nodes and their owners as separate processes. README.md has the details.
set -euo pipefail

usage() {
    cat >&2 <<END
usage: $0 FOLDER COMMAND
  setup                   deal a 3-of-5 key, enrol every party, and publish the roster and the schema
  start [SERVER...]       start these servers, or all, after a setup if FOLDER is new
  stop [SERVER...]        kill them: they have nothing unsaved
  upload OWNER FILE       encrypt and upload labelled documents, under the file's name as id
  withdraw OWNER ID       take an upload back, at every lead and at the store
  list                    show the uploads that the store has
  train                   train on them
  classify OWNER FILE     print each document's label
  roster                  show the parties, the rules and the fingerprint
  journal LEAD            show the runs, queries and withdrawals that a lead has counted
  demo                    start, upload, train and classify on the sample corpus
END
    exit 2
}

[ $# -ge 2 ] || usage
here=$(dirname "$(realpath "$0")")
folder=$(realpath -m "$1") command=$2
shift 2
servers=(store lead-1 lead-2 node-1 node-2)
read -ra owners <<<"${OWNERS:-north south asker}"
java=(java -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8
    --enable-native-access=ALL-UNNAMED -cp "$here/target/classes:$here/../../../bindings/java/target/*"
    example.system.Main)
main=("${java[@]}" "$folder")

# The files are made aside and `public` is moved in last, so a setup that fails can be run again.
setup() (
    if [ -e "$folder/public" ]; then
        echo "$folder is set up already" >&2
        exit 1
    fi
    mkdir -p "$folder"
    draft=$(mktemp -d "$folder/.setup.XXXXXX")
    trap '[ $? = 0 ] || echo "the setup of $folder failed" >&2; rm -rf "$draft"' EXIT
    step=("${java[@]}" "$draft")
    "${step[@]}" deal "${BITS:-3072}" 3 "${servers[@]}"
    for name in "${servers[@]}"; do "${step[@]}" enrol-server "$name"; done
    for name in "${owners[@]}"; do "${step[@]}" enrol-owner "$name"; done
    "${step[@]}" make-roster "${PURPOSE:-topics}" "${RULES:-"{}"}" "${servers[@]}" "${owners[@]}"
    "${step[@]}" schema "${BUCKETS:-16384}" "${CLASSES:-cooking,sport,weather}"
    for name in "${servers[@]}" "${owners[@]}" public; do mv -T "$draft/$name" "$folder/$name"; done
)

# A recorded process id may have passed to another program since.
running() {
    [ -e "$folder/$1/pid" ] && [[ $(ps -ww -o args= -p "$(<"$folder/$1/pid")") == *"$folder serve $1" ]]
}

start() {
    [ -e "$folder/public" ] || setup
    local -A started=()
    for name in "$@"; do
        running "$name" && continue
        rm -f "$folder/public/$name"{,.desk}.port
        "${main[@]}" serve "$name" >>"$folder/$name/log" 2>&1 </dev/null &
        started[$name]=$!
        echo $! >"$folder/$name/pid"
    done
    for name in "${!started[@]}"; do
        until [ -e "$folder/public/$name.port" ]; do
            if ! kill -0 "${started[$name]}" 2>/dev/null; then
                echo "$name did not start: $(tail -n 1 "$folder/$name/log")" >&2
                exit 1
            fi
            sleep 0.05
        done
    done
}

stop() {
    for name in "$@"; do
        running "$name" || continue
        rm -f "$folder/public/$name"{,.desk}.port
        kill -KILL "$(<"$folder/$name/pid")"
        while running "$name"; do sleep 0.05; done
    done
}

case $command in
setup) setup ;;
start | stop) "$command" "${@:-${servers[@]}}" ;;
upload | withdraw | list | train | classify | roster | journal) exec "${main[@]}" "$command" "$@" ;;
demo)
    trap 'stop "${servers[@]}"' EXIT
    start "${servers[@]}"
    for name in north south; do "${main[@]}" upload "$name" "$here/../../data/text/$name.tsv"; done
    "${main[@]}" train
    "${main[@]}" classify asker "$here/../../data/text/asker.tsv"
    ;;
*) usage ;;
esac
