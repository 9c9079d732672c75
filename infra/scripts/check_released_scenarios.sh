#!/usr/bin/env bash
# Runs the scenarios of the last release, unedited, against the working tree, which it copies and does not edit.
#
# Usage: infra/scripts/check_released_scenarios.sh [ARGUMENTS OF `cargo test`, such as --no-run or a test's name]
set -euo pipefail

release=8798688
cd "$(dirname "$0")/../.."
root=$PWD
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}
copy=$(mktemp -d)
# Cargo goes by files' times, and would otherwise mistake the release's test binary for the current one.
trap 'rm -rf "$copy"; touch "$root/tests/scenarios/main.rs"' EXIT

# The copy keeps the files' times, so it reuses this build and compiles only the scenarios.
cargo build --workspace --locked
git ls-files -z --cached --others --exclude-standard -- . ':!tests/scenarios' |
    while IFS= read -rd '' file; do
        [[ ! -e $file ]] || printf '%s\0' "$file"
    done |
    tar --create --null --files-from - | tar --extract --directory "$copy"
git archive "$release" tests/scenarios | tar --extract -m --directory "$copy"

cd "$copy"
COLD_SCENARIOS=1 cargo test --workspace --locked --test scenarios "$@"
