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

apt_install() {
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2
}

# need COMMAND BREW_FORMULA APT_PACKAGE...
need() {
  local command=$1 formula=$2
  shift 2
  have "$command" && return
  echo "Installing $command" >&2
  if have apt-get; then
    apt_install "$@"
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

cache_folder() { echo "${AFFIANT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/affiant}"; }

# scripts/to_gguf.py is run and type-checked with the same version.
gguf_package() { echo gguf==0.19.0; }

# need_venv FOLDER PACKAGE...: a Python virtual environment that holds these packages.
need_venv() {
  local venv=$1
  shift
  # The list is written last, so an install that was cut short is done again.
  [ -x "$venv/bin/python" ] && [ "$(cat "$venv/packages" 2>/dev/null)" = "$*" ] && return
  need python3 python python3 python3-venv
  # Debian packages this part of Python separately.
  if ! python3 -c 'import ensurepip' 2>/dev/null && have apt-get; then
    apt_install python3-venv
  fi
  echo "Installing $*" >&2
  python3 -m venv --clear "$venv" >&2
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-compile "$@" >&2
  echo "$*" >"$venv/packages"
}

# need_npm FOLDER PACKAGE...: the same for Node.js.
need_npm() {
  local folder=$1
  shift
  need npm node nodejs npm
  [ "$(cat "$folder/packages" 2>/dev/null)" = "$*" ] && return
  echo "Installing $*" >&2
  mkdir -p "$folder"
  npm install --prefix "$folder" --silent --no-audit --no-fund --ignore-scripts "$@" >&2
  echo "$*" >"$folder/packages"
}

need_postgres() {
  # Debian keeps the server's programs off the path.
  have initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null && return
  if have apt-get; then apt_install postgresql; else need initdb postgresql; fi
}

# commit_working_tree FOLDER: a new repository that holds the working tree's files, for installs from git.
commit_working_tree() {
  local in_copy=(git --git-dir "$1/.git" --work-tree . -c user.name=test -c user.email=test@example.com)
  git init --quiet "$1"
  "${in_copy[@]}" add --all
  "${in_copy[@]}" commit --quiet --no-gpg-sign --no-verify --message Install
}
