#!/usr/bin/env bash
# Installs affiant as a user would, and uses it away from the checkout: check-install.sh git|crates [FLAG...].
# `git` installs from a repository of the working tree's files, and `crates` from what `cargo package` makes.
# The flags go to `cargo install`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=scripts/toolchain.sh
source scripts/toolchain.sh

how=${1:?give git or crates}
shift
target=$(realpath "${CARGO_TARGET_DIR:-target}")
scratch=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$scratch"' EXIT
install=(cargo install --locked --root "$scratch" "$@")

if [ "$how" = git ]; then
  commit_working_tree "$scratch/source"
  # With the checkout's target folder, cargo would take what is there for a build of this repository.
  "${install[@]}" --target-dir "$scratch/source/target" --git "file://$scratch/source" affiant
else
  source=$target/package/unpacked
  rm -rf "$target"/package/*.crate "$source"
  mkdir -p "$source"
  # With the workspace's profiles, the dependencies that are built already serve again.
  sed -n '/^\[profile/,$p' Cargo.toml >"$source/profiles.toml"
  install+=(--target-dir "$target" --config "$source/profiles.toml")
  cargo package --workspace --exclude affiant-python --exclude affiant-training --locked --no-verify --allow-dirty
  # The unpacked crates stand in for the registry, which does not have this version yet.
  for crate in "$target"/package/*.crate; do
    tar -xmf "$crate" -C "$source"
    name=$(basename "$crate" .crate)
    [ "${name%-*}" = affiant ] && main=$source/$name && continue
    install+=(--config "patch.crates-io.${name%-*}.path='$source/$name'")
    # A crate that comes from a folder is locked by its version alone.
    unlock+="/^name = \"${name%-*}\"\$/,/^\$/{/^source/d;/^checksum/d;};"
  done
  sed -i.packaged "$unlock" "$main/Cargo.lock"
  "${install[@]}" --path "$main"
fi

cp examples/declarations/1-prose.txt examples/register/returns/pellow-2025.pdf "$scratch"
cd "$scratch"
rm -rf source "$target/package/unpacked"
# The examples must not land in the register of whoever runs this.
export AFFIANT_CONFIG='' AFFIANT_REGISTER=register
bin/affiant extract 1-prose.txt pellow-2025.pdf --quiet --format json |
  jq -e 'map([.rows[].outcome] | unique | length) == [3, 3]' >/dev/null || fail "the forms were misread"

bin/affiant serve --port 0 --log-format json 2>log &
server=$!
# until_so WHAT COMMAND...
until_so() {
  for _ in $(seq 240); do
    "${@:2}" >/dev/null && return
    sleep 0.5
  done
  fail "$1: $(cat log)"
}
until_so "the app did not start" grep serving log
url=$(jq -rs 'first.url' log)
get() { curl --silent --fail --noproxy '*' "$url$1" "${@:2}"; }
is_loaded() { get /api/v1/overview | jq -e '.declarations == 9 and .packs == 1 and .failures == 0'; }
get /api/v1/examples --header 'Content-Type: application/json' --data '{}' >/dev/null
until_so "the examples were not read" is_loaded
for path in / /records/1 /assets/review.js /api/v1/openapi.json; do
  get "$path" >/dev/null || fail "$path is not served"
done
echo "The binary from $how reads forms and serves the app." >&2
