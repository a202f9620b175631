# The small project on which the record scripts run a released binary. They source this with BINARY and FOLDER.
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
