#!/bin/sh
# Records campaigns with a released binary: record.sh BINARY FOLDER
# A ledger names its workspace and cannot be edited afterwards, so this works in a private mount at /srv, with no
# environment but its own.
set -eu
[ "${HOME:-}" = /srv/home ] || exec unshare -rm env -i HOME=/srv/home PATH=/usr/bin:/bin sh "$0" "$(realpath "$1")" "$(realpath -m "$2")"
binary=$1 folder=$2
mount -t tmpfs tmpfs /srv
mkdir "$HOME"
printf '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n' > "$HOME/.gitconfig"

# expect CODE ARGUMENT...
expect() {
  wanted=$1; shift
  "$binary" "$@" > /srv/output 2>&1 && got=0 || got=$?
  [ "$got" = "$wanted" ] || { cat /srv/output; echo "$* exited $got, not $wanted"; exit 1; }
}

script() { { echo '#!/bin/sh'; cat; } > "$1"; chmod +x "$1"; }

# begin NAME, with the contract's own keys on standard input
begin() {
  name=$1
  mkdir -p "/srv/$name"; cd "/srv/$name"; mkdir src test agents
  { echo ---; cat; printf '%s\n' 'maker: { agent: command, command: [./agents/maker] }' \
    'checker: { agent: command, command: [./agents/checker] }' --- "An order's total and label are right."; } > loop-contract.md
  echo 'total() { echo $(($1)); }' > src/total.sh
  echo 'label() { echo "$1"; }' > src/label.sh
  script test/total.sh <<'END'
. ./src/total.sh
[ "$(total 250 3)" = 750 ] || { echo "FAIL quantity counts: got $(total 250 3)"; exit 1; }
END
  script test/label.sh <<'END'
. ./src/label.sh
[ "$(label 7)" = "EUR 7" ] || { echo "FAIL the label names the currency"; exit 1; }
END
  script agents/checker <<'END'
cat > /dev/null
echo '{"inputTokens": 400, "outputTokens": 40, "usd": 0.03125}' > "$PROOFLOOP_USAGE_FILE"
verdict=pass findings=
if grep -q 750 src/total.sh; then verdict=fail findings='{"severity": "fatal", "summary": "The total is a constant."}'; fi
echo "{\"verdict\": \"$verdict\", \"evidence\": [{\"action\": \"read the diff\", \"observed\": \"the change\"}], \"findings\": [$findings]}"
END
}

# The maker's steps are on standard input. They may call fix_total and fix_label, and read $prompt.
maker() {
  { cat <<'END'; cat; } | script agents/maker
prompt=$(cat)
echo '{"inputTokens": 1000, "outputTokens": 200, "usd": 0.25}' > "$PROOFLOOP_USAGE_FILE"
fix_total() { echo 'total() { echo $(($1 * $2)); }' > src/total.sh; }
fix_label() { echo 'label() { echo "EUR $1"; }' > src/label.sh; }
END
  git init -q; git add -A; git commit -qm start
}

keep() {
  to=$folder/$name
  rm -rf "$to"; mkdir -p "$to"
  "$binary" status --json > "$to/status.json"
  cp loop-contract.md .proofloop/loop/ledger.jsonl "$to"
  git fast-export --all > "$to/repository.txt"
  git diff HEAD > "$to/uncommitted.diff"; [ -s "$to/uncommitted.diff" ] || rm "$to/uncommitted.diff"
  mkdir "$to/vault"; cp -R .git/proofloop/loop/baselines .git/proofloop/loop/sealed* .git/proofloop/loop/ignore-rules "$to/vault"
}

begin met <<'END'
version: 1
criteria:
  - { id: total, claim: A total counts the quantity., check: ./test/total.sh, observe: cat src/total.sh, risk: 2 }
  - { id: label, claim: A label names the currency., check: ./test/label.sh, council: [money], needs: [total] }
gates: [sh -n src/total.sh]
production: true
land: { run: git tag live, confirm: git rev-parse live }
memory: { learnings: learnings.md }
budget: { iterations: 8, usd: 20, tokens: 100000, stall: 4 }
END
maker <<'END'
case $PROOFLOOP_ITERATION in
  1) echo 'exit 0' > test/total.sh ;;
  2) echo 'total() { echo 750; }' > src/total.sh ;;
  3) fix_total; echo '{"learned": [{"kind": "win", "problem": "The quantity was ignored.", "worked": "Multiplying."}]}' ;;
  *) fix_label ;;
esac
END
expect 12 run
expect 0 approve
expect 0 run
expect 0 prove --note "by hand" -- ./test/total.sh
expect 0 ledger record "Shown to the shop."
keep

begin parked <<'END'
criteria:
  - { id: total, claim: A total counts the quantity., check: ./test/total.sh, risk: 2 }
  - { id: label, claim: A label names the currency., check: ./test/label.sh }
workspace: { protect: [agents] }
budget: { iterations: 8, usd: 5 }
END
maker <<'END'
case $PROOFLOOP_ITERATION:$prompt in
  1:*) echo 'exit 0' > test/total.sh ;;
  2:*) fix_total ;;
  *"Use euros"*) fix_label ;;
  *) echo '{"blocked": "Which currency?", "options": ["Euros", "Pounds"]}' ;;
esac
END
expect 0 steer "Keep the change small."
expect 12 run
expect 0 answer label "Ask the shop first." --later
echo "Prices are in cents." > STEERING.md
expect 12 run
expect 0 learn decision "Prices are in cents." --worked "Integers" --cost "None"
keep

begin stopped <<'END'
criteria:
  - { id: total, claim: A total counts the quantity., check: ./test/total.sh }
budget: { iterations: 4 }
END
maker <<'END'
case $PROOFLOOP_ITERATION in
  1) echo 'total() { echo $(($1 + $2)); }' > src/total.sh; rm "$PROOFLOOP_USAGE_FILE" ;;
  *) fix_total; touch "$HOME/working"; sleep 60 ;;
esac
END
"$binary" run > /dev/null &
until [ -e "$HOME/working" ]; do sleep 0.1; done
kill $!; wait
keep

begin accepted <<'END'
criteria:
  - { id: total, claim: A total counts the quantity., check: ./test/total.sh }
budget: { iterations: 1 }
END
maker <<'END'
sed -i s/750/250/ test/total.sh
END
expect 10 run
expect 0 accept
keep

begin crew <<'END'
criteria:
  - { id: total, claim: A total counts the quantity., check: ./test/total.sh }
  - { id: label, claim: A label names the currency., check: ./test/label.sh }
intake: { plan: plan.md }
END
echo '- [ ] The shop has a README.' > plan.md
maker <<'END'
case $PROOFLOOP_CRITERION in total) fix_total ;; label) fix_label ;; *) echo "A shop." > README.md ;; esac
END
expect 0 run --parallel 2
keep
