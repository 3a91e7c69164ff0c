#!/usr/bin/env bash
# The library must compile with each of its features, and without any it must need no server, database or search engine.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=scripts/toolchain.sh
source scripts/toolchain.sh

bare=(--locked --package affiant --no-default-features)
heavy=$(cargo tree "${bare[@]}" --edges normal --prefix none | cut -d' ' -f1 | sort -u |
  grep -xE 'axum|clap|frostem|parquet|rten-gemm|rustls|sqlx|tokio' || true)
[ -z "$heavy" ] || fail "the library with no features depends on $heavy"
# Only these two differ from the workspace's own build in what is compiled of affiant's code.
for features in "" models; do
  cargo clippy "${bare[@]}" --features "$features" -- -D warnings
done
