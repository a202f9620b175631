#!/bin/sh
# Records unfinished campaigns with a released binary: record-unfinished.sh BINARY test/fixtures/unfinished/COMMIT
# Each is an archive of the whole project, because a killed run's work is in files and objects that no ref names.
. "$(dirname "$0")/shop.sh"

export BOX=/srv/box
mkdir -p "$BOX" "$folder" "$HOME/no-template"
git config --global init.templateDir "$HOME/no-template"

# Half of a fix is a new file and an edit that loads it. With $HANG, the call then never ends.
script "$BOX/maker" <<'END'
case $PROOFLOOP_CRITERION in
  total) echo 'multiply() { echo $(($1 * $2)); }' ;;
  label) echo 'euros() { echo "EUR $1"; }' ;;
esac > "src/$PROOFLOOP_CRITERION-helper.sh"
echo ". ./src/$PROOFLOOP_CRITERION-helper.sh" >> "src/$PROOFLOOP_CRITERION.sh"
if [ "$PROOFLOOP_CRITERION" = "${FINISH:-}" ]; then echo 'label() { euros "$@"; }' >> src/label.sh; exit; fi
if [ -n "${HANG:-}" ]; then echo $$ > "$BOX/$PROOFLOOP_CRITERION.pid"; exec sleep 60; fi
END

# start NAME ITERATIONS [LINE OF THE CONTRACT]
start() {
  begin "$1" <<END
criteria:
  - { id: label, claim: A label names the currency., check: ./test/label.sh, risk: 2 }
  - { id: total, claim: A total counts the quantity., check: ./test/total.sh }
budget: { iterations: $2, usd: 5 }
${3:-}
END
  echo 'exec "$BOX/maker"' | maker
}

is_alive() { grep -qs '^State:.[^Z]' "/proc/$1/status"; }

# kill_during CRITERIA ARGUMENT...: sends SIGKILL to a run once the makers of all CRITERIA are half done.
kill_during() {
  criteria=$1; shift
  rm -f "$BOX"/*.pid
  HANG=1 "$binary" "$@" > /dev/null &
  for criterion in $criteria; do until [ -s "$BOX/$criterion.pid" ]; do kill -0 $!; sleep 0.1; done; done
  kill -KILL $!; wait
  for pid in $(cat "$BOX"/*.pid); do while is_alive "$pid"; do sleep 0.1; done; done
}

pack() { tar --sort=name --owner=0 --group=0 --numeric-owner -c . | gzip -9n > "$folder/$name.tar.gz"; }

WORKTREE='workspace: { isolation: worktree }'

# A lone maker lands `label`, and leaves `total` half done.
export FINISH=label
start in-place-budget 2; expect 10 run; pack
start in-place-killed 3; kill_during total run; pack
start worktree-budget 2 "$WORKTREE"; expect 10 run; pack
start worktree-killed 3 "$WORKTREE"; kill_during total run; pack

# A crew leaves both half done, each in its lane.
unset FINISH
start crew-killed 4; kill_during "label total" run --parallel 2; pack
