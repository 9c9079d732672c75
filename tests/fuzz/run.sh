#!/usr/bin/env bash
# Fuzzes each target in turn with libFuzzer, and stops at the first fault. Needs a C++ compiler.
#
# Usage: tests/fuzz/run.sh SECONDS [TARGET...]
#
# The corpus, which the next run starts from, and any failing input are kept in target/fuzz.
set -euo pipefail

[[ ${1:-} =~ ^[1-9][0-9]*$ ]] || { echo "usage: $0 SECONDS [query|page_token|sync_token|codec]..." >&2; exit 2; }
seconds=$1
shift
(($#)) || set -- query page_token sync_token codec

root=$(cd "$(dirname "$0")/../.." && pwd)
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}
host=$(rustc --print host-tuple)
flags=(
    -Copt-level=2 -Coverflow-checks -Ccodegen-units=1 -Cpasses=sancov-module
    -Cllvm-args=-sanitizer-coverage-{level=4,inline-8bit-counters,pc-table,trace-compares}
)
# Naming the target keeps the flags from build scripts, which could not link with them.
RUSTFLAGS=${flags[*]} cargo build --manifest-path "$root/Cargo.toml" --locked --target "$host" \
    -p flockline-fuzz --features libfuzzer
binary=$CARGO_TARGET_DIR/$host/debug/fuzz

for target; do
    work=$CARGO_TARGET_DIR/fuzz/$target
    mkdir -p "$work/corpus"
    if ! FUZZ_TARGET=$target "$binary" "$work/corpus" -artifact_prefix="$work/" -max_total_time="$seconds" \
        -max_len=4096 -timeout=5 -rss_limit_mb=512 2>"$work/log"; then
        tail -n 30 "$work/log" >&2
        echo "To repeat it: FUZZ_TARGET=$target $binary FILE" >&2
        exit 1
    fi
    echo "$target: $(grep DONE "$work/log")"
done
