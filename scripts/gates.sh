#!/usr/bin/env bash
# The accuracy gates: generated forms, the keys in tests/gates, and the independent scorer if it is beside the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=scripts/toolchain.sh
source scripts/toolchain.sh

need jq jq jq
affiant=${AFFIANT_BINARY:-${CARGO_TARGET_DIR:-target}/debug/affiant}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for seed in 11 12 13; do
  "$affiant" eval generate --out "$scratch/$seed" --seed "$seed"
  "$affiant" eval check "$scratch/$seed"
  "$affiant" eval plant "$scratch/$seed" --no-record --require value_exact=1 --require planted_nils=0 >"$scratch/summary" ||
    fail "seed $seed fell short: $(cat "$scratch/summary")"
done

export AFFIANT_INDEX=$scratch/index

# Keys are spoiled in a copy, from which their paths lead to the same documents.
copy=$scratch/copy
mkdir -p "$copy/tests"
cp -RP tests/gates "$copy/tests"
ln -s "$PWD/examples" "$PWD/crates" "$copy"

# keyed SET KEY SPOIL ARGUMENT...: a set must meet its bounds, and must not once a sed script has spoiled its key.
keyed() {
  local set=tests/gates/$1 key=tests/gates/$1/$2 spoil=$3
  shift 3
  "$affiant" eval run "$set" --no-record "$@" >"$scratch/summary" || fail "$set fell short: $(cat "$scratch/summary")"
  sed "$spoil" "$key" >"$copy/$key"
  if "$affiant" eval run "$copy/$set" --no-record "$@" >"$scratch/summary" 2>&1 ||
    ! grep -q 'is required, and it is' "$scratch/summary"; then
    fail "$set does not fall short after $spoil: $(cat "$scratch/summary")"
  fi
}

keyed round gold.jsonl 's/"reason": "blank"/"reason": "missing"/' --require value_exact=1
keyed round gold.jsonl 's/650000/560000/' --require value_exact=1 --blank examples/blank/declaration-of-interests.docx
keyed packs changed-car/expected.json 's/350.00/200.00/' --require value_exact=1
keyed invoices larkhollow/expected.json 's/1260.00/1200.00/' --require value_exact=1 --schema invoice
answers=(--search lexical --require right=1 --require cited=1 --require abstained=1 --require narrative_answered=1)
keyed filings questions.jsonl 's/840000000/750000000/' "${answers[@]}"
keyed filings questions.jsonl 's/turbine revenue/Valves revenue/' "${answers[@]}"

# masked KEY ARGUMENT...: masking must leave none of a key's `hidden` and all of its `kept`, and must not seem to once
# either list is given a string from the other.
masked() {
  local key=$1 wrong
  shift
  "$affiant" mask --format jsonl "$@" >"$scratch/masked"
  wrong=$(jq -sr --argjson key "$key" '(map(.text) | join("\n")) as $text
    | def wrong: [(.hidden[] | select(inside($text))), (.kept[] | select(inside($text) | not))];
    $key | wrong[], ((.hidden += [.kept[0]]), (.kept += [.hidden[0]]) | select(wrong == []) | "a spoiled key")' "$scratch/masked")
  [ -z "$wrong" ] || fail "masking $* is wrong about: $wrong"
}

# With the real model, which is downloaded once.
marked=crates/mask/tests/marked.txt
sed 's/«//g; s/»//g; s/‹//g; s/›//g' "$marked" >"$scratch/marked.txt"
marks=$(jq -Rs '{hidden: [scan("«([^»]*)»")[0] | splits(" ") | select(length > 2)], kept: [scan("‹([^›]*)›")[0]]}' "$marked")
masked "$marks" "$scratch/marked.txt"
masked "$(cat tests/gates/masking.json)" --pack examples/packs/motor/*.pdf

score=../shared/score
if [ ! -x "$score" ]; then
  echo "There is no $score, so its gates are left out." >&2
  exit 0
fi
need python3 python python3
need pdftotext poppler poppler-utils

# gate CONDITION ARGUMENT...: the scorer's figures must meet a jq condition.
gate() {
  local condition=$1 result
  shift
  result=$("$score" "$@" --bin "$affiant")
  echo "score $*: $result" >&2
  tail -n 1 <<<"$result" | jq -e "$condition" >/dev/null || fail "score $* does not meet $condition"
}

exact='.value_exact == 1 and .false_nil == 0 and .evidence == 1 and .offsets == 1'
gate "$exact" house
gate "$exact" house "$scratch/11"
gate '.false_nil == 0 and ([.coverage, .item_precision, .item_recall, .amounts, .evidence] | min >= 0.99)' real --scans no
gate '.false_nil == 0 and .coverage >= 0.95' real --scans no --profile printed
for given in blank round; do
  gate '.states >= 0.99 and .exact >= 0.92 and .false_nil + .answers_called_blank + .refused == 0' forms --given "$given" \
    --family councillor --family gifts --family governors --family nhs --family us-nonprofit --family french
done
gate '.states >= 0.9 and .false_nil + .answers_called_blank == 0' forms ../shared/data/published --given round --scans no \
  --family elsevier-doi --family icmje --family ca-form-700 --family uk-commons-2015
gate '([.documents_typed, .conflicts_caught] | min == 1) and .right >= 0.98 and .evidence >= 0.98
  and .wrong + .invented + .false_conflicts == 0' packs

gate '.right >= 0.98 and .wrong == 0 and .abstained == 1 and .evidence == 1' filings

# The two scorers must agree on a key that makes the reader wrong in several ways.
jq -c '.rows |= (if length > 4 then .[1:] else . end)
  | (.rows[] | select(.outcome == "NIL_DECLARED" and .section == "directorships") | .outcome) = "NOT_STATED"
  | (.rows[] | select(.interest_type == "debt_security") | .amount_cents) = 1' \
  "$scratch/11/gold.jsonl" >"$scratch/12/gold.jsonl"
cp "$scratch"/11/forms/* "$scratch/12/forms/"
own=$("$affiant" eval run "$scratch/12" --no-record --format json |
  jq -c '{row_exact, value_exact, precision, recall, false_nil, interests_called_blank}')
gate ". as \$theirs | .row_exact < 1 and ($own | to_entries | all((.value - \$theirs[.key]) | fabs < 0.0001))" \
  house "$scratch/12" --show 0

gate '[.hidden, .names_hidden, .ordinary_words_kept] | min >= 0.98' pii --show 0
gate '.right == 1' cases
for key in ../shared/data/packs/*/expected.json; do
  left=$("$affiant" mask --pack --format jsonl "$(dirname "$key")"/*.pdf |
    jq -sc --slurpfile key "$key" 'def plain: ascii_downcase | gsub("\\s"; "");
      (map(.text | plain) | join("|")) as $text | [$key[0].personal[] | select(plain | inside($text))]')
  [ "$left" = '[]' ] || fail "masking left $left of $key"
done
