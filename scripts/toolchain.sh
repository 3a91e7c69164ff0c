# shellcheck shell=bash
# Installs the tools that this machine lacks. Sourced by the other scripts.
# Messages go to standard error, because the standard output of scripts/affiant is data.

have() { command -v "$1" >/dev/null 2>&1; }

fail() {
  echo "error: $*" >&2
  exit 1
}

as_root() {
  if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

# need COMMAND BREW_FORMULA APT_PACKAGE...
need() {
  local command=$1 formula=$2
  shift 2
  have "$command" && return
  echo "Installing $command" >&2
  if have apt-get; then
    as_root apt-get update -qq >&2
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2
  elif have brew; then
    brew install "$formula" >&2
  fi
  have "$command" || fail "$command is missing; install it and run this again"
}

need_rust() {
  # A shell that was opened before rustup was installed does not have it on its path.
  PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
  need cc gcc gcc libc6-dev
  have cargo && return
  need curl curl curl ca-certificates
  echo "Installing Rust" >&2
  curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs |
    sh -s -- -y --no-modify-path --profile minimal --component rustfmt,clippy >&2
}

# need_component CARGO_SUBCOMMAND RUSTUP_COMPONENT
need_component() {
  cargo "$1" --version >/dev/null 2>&1 && return
  have rustup || fail "$2 is missing; install it the way that Rust was installed"
  rustup component add "$2" >&2
}
