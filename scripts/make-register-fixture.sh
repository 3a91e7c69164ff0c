#!/usr/bin/env bash
# Writes a small register in today's format, with every sort of thing that one can hold, for the tests to keep.
# Run it once for each new format: make-register-fixture.sh AFFIANT FORMAT. Needs curl, jq and python3.
set -euo pipefail
affiant=$(realpath "$1")
cd "$(dirname "$0")/.."
out=crates/affiant/tests/fixtures/register-$2
mkdir "$out"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export AFFIANT_REGISTER=$scratch/register AFFIANT_USER=ines

"$affiant" register roster examples/register/roster.csv
"$affiant" add examples/declarations/1-prose.txt examples/register/returns/okonedo-202[45].txt \
  examples/register/returns/pellow-2025.pdf examples/filings/halvard-2023.txt
pack=$("$affiant" add examples/packs/motor/doc[12].pdf --format jsonl | jq -s 'last.records[0].id')
"$affiant" add examples/invoice/order.txt --to 1
"$affiant" add examples/invoice/invoice.txt || true
"$affiant" add crates/affiant/tests/fixtures/round/returns
cat >"$scratch/blank.txt" <<'BLANK'
Harrowfen School: declaration of interests by governors

Name:

1. Is any member of your family employed by the school?

2. Do you have a contract to supply goods or services to the school?

3. Are you a governor of any other school?
BLANK
"$affiant" add examples/declarations/1-prose.txt --blank "$scratch/blank.txt"

"$affiant" serve --port 8643 --jobs 0 &
api=http://127.0.0.1:8643/api/v1
curl --silent --retry 20 --retry-connrefused --retry-delay 1 "$api/overview" >/dev/null
# review RECORD FIELDS: FIELDS is a jq object made from the record.
review() {
  curl --silent "$api/records/$1" | jq "{seen: .version} + $2" |
    curl --silent --fail --json @- "$api/records/$1/reviews" >/dev/null
}
review 1 '{action: "correct", item: .items[1].key, values: {amount: "£8,250"}, note: "See the order"}'
review 1 '{action: "add", values: {section: "outside_engagements", entity: "Fell Bank"}, source: "Letter of 4 May"}'
review 1 '{action: "flag", item: .items[2].key}'
review 1 '{action: "undo", review: 3}'
review 1 '{action: "link", roster_id: "E1007"}'
review 2 '{action: "verify"}'
review "$pack" '{action: "choose", item: (.items[] | select(.conflict != []) | .key), choice: 1}'
kill $!
wait

echo "an example password" | "$affiant" account add ines --role admin
"$affiant" add examples/declarations/4-letter.txt --queue
# Its records are dated back, so that a retention period of a day covers them from the start.
python3 -c 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2]).connection.close()' \
  "$AFFIANT_REGISTER/register.sqlite" "UPDATE records SET added_at = '2025-01-01T00:00:00Z'; VACUUM"
for kind in declarations packs filings failures; do
  "$affiant" export --kind "$kind" --format jsonl
done >"$out/export.jsonl"
cp "$AFFIANT_REGISTER/register.sqlite" "$out"
