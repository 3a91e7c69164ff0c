#!/usr/bin/env bash
# Tries the model reader against a real llama.cpp server, after installing what this machine lacks.
set -euo pipefail
# The working directory stays as it is, so that relative paths mean what the caller meant.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/toolchain.sh
source "$root/scripts/toolchain.sh"

usage() {
  cat <<'END'
Usage: scripts/try-llama.sh [MODEL.gguf]

Serves a model on a free loopback port, scores affiant's model and hybrid readers with it, writes
llama-report.html, and stops the server. The default model, SmolLM2-135M-Instruct, tests the protocol
and is too small to read well, so a form that fails does not fail this script.

  FORMS          how many forms to generate (12)
  TRIALS         how many instructions to plant for each reader (18)
  AFFIANT        the program to run (scripts/affiant)
  AFFIANT_CACHE  where llama.cpp and the model are kept (affiant in $XDG_CACHE_HOME or ~/.cache)
  HF_ENDPOINT    where the model comes from (https://huggingface.co)
END
}

affiant=${AFFIANT:-$root/scripts/affiant}
cache=$(cache_folder)/llama
scratch='' server_pid='' affiant_pid=''

clean_up() {
  trap '' HUP INT TERM
  stop "$affiant_pid"
  stop "$server_pid"
  [ -z "$scratch" ] || rm -rf "$scratch"
  rm -rf "$cache/download.$$"
}

need_server() {
  server=llama-server
  have "$server" && return
  if [ -x "$cache/server/bin/llama-server" ]; then
    server=$cache/server/bin/llama-server
  elif have micromamba; then
    echo "Installing llama.cpp in $cache/server" >&2
    micromamba create --yes --quiet --prefix "$cache/server" --override-channels --channel conda-forge \
      'llama.cpp=*=cpu*' >&2
    server=$cache/server/bin/llama-server
  elif have brew; then
    brew install llama.cpp >&2
  fi
  have "$server" || fail "llama-server is missing; install micromamba or Homebrew and run this again," \
    "or put a build from https://github.com/ggml-org/llama.cpp/releases on your path"
}

need_default_model() {
  local repository=HuggingFaceTB/SmolLM2-135M-Instruct hub=${HF_ENDPOINT:-https://huggingface.co}
  local download=$cache/download.$$ file
  model=$cache/SmolLM2-135M-Instruct.gguf
  [ -f "$model" ] && return
  need_venv "$cache/venv" "$(gguf_package)"
  echo "Downloading $repository (270 MB)" >&2
  mkdir -p "$download"
  for file in config.json tokenizer.json tokenizer_config.json model.safetensors; do
    curl -fsSL --retry 3 -o "$download/$file" "${hub%/}/$repository/resolve/main/$file" ||
      fail "could not download $file of $repository; set HF_ENDPOINT, or give the path of a GGUF file"
  done
  "$cache/venv/bin/python" "$root/scripts/to_gguf.py" "$download" "$download/model.gguf"
  mv "$download/model.gguf" "$model"
  rm -rf "$download"
}

server_failed() {
  tail -n 20 "$scratch/server.log" >&2
  fail "llama-server $*"
}

# The system picks the port, so that no other program can take it first, and the server's log names it.
start_server() {
  echo "Starting $server with $model" >&2
  : >"$scratch/server.log"
  "$server" --model "$model" --alias "$name" --host 127.0.0.1 --port 0 --ctx-size 8192 --parallel 1 \
    >>"$scratch/server.log" 2>&1 &
  server_pid=$!
  local deadline=$((SECONDS + 300))
  while [ "$SECONDS" -lt "$deadline" ]; do
    kill -0 "$server_pid" 2>/dev/null || server_failed "stopped before it was ready"
    port=$(sed -n '/listening on/{s|.*http://127\.0\.0\.1:\([1-9][0-9]*\).*|\1|p;q;}' "$scratch/server.log")
    [ -n "$port" ] && curl -fs --noproxy '*' --max-time 5 -o /dev/null "http://127.0.0.1:$port/health" && return
    sleep 0.2
  done
  server_failed "was not ready after five minutes"
}

# stop PID
stop() {
  [ -n "$1" ] || return 0
  kill "$1" 2>/dev/null || return 0
  local deadline=$((SECONDS + 5))
  while kill -0 "$1" 2>/dev/null; do
    [ "$SECONDS" -lt "$deadline" ] || kill -KILL "$1" 2>/dev/null || true
    sleep 0.1
  done
}

# Status 1 says that a form failed, which is a result. A dead server fails every form, which is not.
run() {
  local status=0
  echo "==> affiant $*" >&2
  # Bash puts off a trap until a foreground command ends, but not until `wait` does.
  "$affiant" "$@" &
  affiant_pid=$!
  wait "$affiant_pid" || status=$?
  affiant_pid=''
  [ "$status" -le 1 ] || exit "$status"
  kill -0 "$server_pid" 2>/dev/null || server_failed "stopped during the run"
}

case $#:${1:-} in
  1:-h | 1:--help) usage && exit ;;
  0: | 1:[!-]*) model=${1:-} ;;
  *) usage >&2 && exit 2 ;;
esac
[ -z "$model" ] || [ -f "$model" ] || fail "$model is not a file"
have "$affiant" || fail "$affiant is not a program"

trap clean_up EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM
scratch=$(mktemp -d)

need curl curl curl ca-certificates
need_server
[ -n "$model" ] || need_default_model
name=$(basename "$model" .gguf)
start_server

endpoint=(--base-url "http://127.0.0.1:$port/v1" --model "$name" --concurrency 1 --max-tokens 1500 --max-rows 4
  --timeout 900)
run eval generate --out "$scratch/set" --count "${FORMS:-12}"
run eval run "$scratch/set" --reader model "${endpoint[@]}" --report llama-report.html
run eval plant "$scratch/set" --reader hybrid "${endpoint[@]}" --trials "${TRIALS:-18}"
run eval plant "$scratch/set" --reader model "${endpoint[@]}" --trials "${TRIALS:-18}"
