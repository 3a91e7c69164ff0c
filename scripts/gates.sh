#!/usr/bin/env bash
# The accuracy gates: generated forms, and the independent scorer if it is beside the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=scripts/toolchain.sh
source scripts/toolchain.sh

affiant=${AFFIANT_BINARY:-${CARGO_TARGET_DIR:-target}/debug/affiant}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for seed in 11 12 13; do
  "$affiant" eval generate --out "$scratch/$seed" --seed "$seed"
  "$affiant" eval check "$scratch/$seed"
  "$affiant" eval plant "$scratch/$seed" --no-record --require value_exact=1 --require planted_nils=0 >"$scratch/summary" ||
    fail "seed $seed fell short: $(cat "$scratch/summary")"
done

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

export AFFIANT_INDEX=$scratch/index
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

# Masking, with the real model, which is downloaded once.
gate '[.hidden, .names_hidden, .ordinary_words_kept] | min >= 0.98' pii --show 0
gate '.right == 1' cases
marked=crates/mask/tests/marked.txt
wrong=$(sed 's/«//g; s/»//g; s/‹//g; s/›//g' "$marked" | "$affiant" mask --format jsonl - |
  jq -c --rawfile marked "$marked" '.text as $text
    | [($marked | scan("«([^»]*)»")[0] | splits(" ") | select(length > 2 and inside($text))),
       ($marked | scan("‹([^›]*)›")[0] | select(inside($text) | not))]')
[ "$wrong" = '[]' ] || fail "masking is wrong about $wrong in $marked"
for key in ../shared/data/packs/*/expected.json; do
  left=$("$affiant" mask --pack --format jsonl "$(dirname "$key")"/*.pdf |
    jq -sc --slurpfile key "$key" 'def plain: ascii_downcase | gsub("\\s"; "");
      (map(.text | plain) | join("|")) as $text | [$key[0].personal[] | select(plain | inside($text))]')
  [ "$left" = '[]' ] || fail "masking left $left of $key"
done
