#!/usr/bin/env bash
# Installs the Python package in a fresh environment away from the checkout, and tests it: check-python.sh wheel|git.
# `wheel` builds the wheel from the working tree, and `git` installs from a repository of the working tree's files.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=scripts/toolchain.sh
source scripts/toolchain.sh

how=${1:?give wheel or git}
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
need_rust
need pgrep procps procps
need_venv "$scratch/fresh" pytest==9.2.0 mypy==2.4.1 pandas polars
pip=("$scratch/fresh/bin/python" -m pip --quiet --disable-pip-version-check)

# A debug build takes a fraction of the time, and can use what the other tests have built.
export MATURIN_PEP517_ARGS="--profile dev"
if [ "$how" = git ]; then
  commit_working_tree "$scratch/source"
  CARGO_TARGET_DIR=$scratch/target "${pip[@]}" install "git+file://$scratch/source"
else
  "${pip[@]}" wheel --wheel-dir "$scratch" .
  "${pip[@]}" install "$scratch"/affiant-*-cp310-abi3-*.whl
fi

cd "$scratch"
PYTHONDONTWRITEBYTECODE=1 fresh/bin/pytest --quiet -p no:cacheprovider --rootdir "$root/tests/python" "$root/tests/python"
