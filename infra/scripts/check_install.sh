#!/usr/bin/env bash
# Installs `flockline` from the last commit and from packages built here, and has each serve from an empty folder.
#
# Usage: infra/scripts/check_install.sh [OPTIONS OF `cargo install`, such as --debug]
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}
scratch=$(mktemp -d)
server=
trap '[[ -z $server ]] || kill "$server"; rm -rf "$scratch"' EXIT

serves() {
    local flockline=$scratch/$1/bin/flockline url
    cd "$(mktemp -d -p "$scratch")"
    exec {output}< <(exec "$flockline" serve --port 0)
    server=$!
    read -r _ _ url <&"$output"
    "$flockline" smoke --url "$url"
    kill "$server"
    server=
    echo "ok: installed from $1, it serves"
}

cargo install --locked --git "file://$root" --root "$scratch/git" "$@" flockline
serves git

cd "$root"
cargo package --workspace --exclude flockline-fuzz --exclude flockline-testing \
    --locked --no-verify --allow-dirty --target-dir "$scratch"
mkdir "$scratch/crates"
cd "$scratch/crates"
# The packages depend on each other by version, and none is in a registry.
patches=()
for package in "$scratch"/package/*.crate; do
    tar -xzf "$package"
    folder=$(basename "$package" .crate)
    [[ ${folder%-*} == flockline ]] || patches+=(--config "patch.crates-io.${folder%-*}.path='$PWD/$folder'")
done
cargo install --locked --path flockline-[0-9]* --root "$scratch/packages" "${patches[@]}" "$@"
serves packages
