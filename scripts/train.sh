#!/usr/bin/env bash
# Rebuilds the weights in crates/declarations/weights from the forms in training/: train.sh [labeller|confidence].
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/toolchain.sh
source "$root/scripts/toolchain.sh"

need_rust
need xz xz xz-utils

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
weights=$root/crates/declarations/weights

# train MODEL ARCHIVE FILE
train() {
  tar -xJf "$root/training/$2.tar.xz" -C "$scratch"
  cargo run --quiet --locked --manifest-path "$root/Cargo.toml" --package affiant-training -- \
    "$1" "$scratch/$2" "$weights/$3"
}

# The labeller comes first, since confidence is fitted to readings that use it.
[ "${1:-labeller}" != labeller ] || train labeller development labeller.bin
if [ "${1:-confidence}" = confidence ]; then
  # No held-out form has the four standard sections, so every eighth form of the development corpus stands in.
  corpus=$root/crates/affiant/tests/corpus standard=$scratch/held-out/standard
  mkdir -p "$standard"
  ln -s "$corpus/forms" "$standard/forms"
  awk 'NR % 8 == 1' "$corpus/gold.jsonl" >"$standard/gold.jsonl"
  train confidence held-out confidence.toml
fi
