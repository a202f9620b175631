#!/bin/sh
# Records campaigns with a released binary: record.sh BINARY FOLDER
. "$(dirname "$0")/shop.sh"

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
