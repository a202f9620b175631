// No case says whether it is masked: the real shell decides, with `tsc` failing.
import { expect, test } from "bun:test";
import { installed } from "../support/project.ts";
import { Sample } from "./support.ts";

const SCRIPTS = String.raw`
tsc | cat
tsc 2>&1 | tee log; exit $?
tsc | cat; exit "#{PIPESTATUS[0]}"
tsc | cat; echo done; exit "#{PIPESTATUS[0]}"
tsc | cat; test #{PIPESTATUS[0]} -eq 0
tsc | cat; (( PIPESTATUS[0] == 0 ))
tsc | cat; codes=("#{PIPESTATUS[@]}"); echo done; exit #{codes[0]}
set -o pipefail; set +o pipefail; tsc | cat
(set -o pipefail); tsc | cat
set -eo pipefail; bash -c 'tsc | cat'
set -e; sh -c 'tsc; echo done'
bash -ec 'tsc; echo done'
bash -o pipefail -c 'tsc | cat'
tsc && echo ok || echo failed
tsc || { echo failed; exit 1; }
tsc || { echo failed; exit; }
tsc || exit
tsc || (echo failed; exit 1); echo done
tsc || false
tsc || :
tsc || exit 256
tsc || tsc
tsc || tsc --build
tsc || true; tsc
tsc --pretty > report || true; tsc
tsc || echo failed && exit 1
! tsc
set -e; ! tsc; echo done
! { set -e; tsc; }
set -e; tsc && echo ok; echo done
set -e; true && tsc; echo done
set -e; set +e; tsc; echo done
set -e; set +e; tsc; rc=$?; set -e; echo done; exit $rc
set -e; f() { tsc; echo done; }; f
set -e; f() { tsc; echo done; }; f || exit 1
set -e; f() { tsc; echo done; }; if f; then echo ok; else exit 1; fi
set -e; (tsc; echo done) || exit 1
set -e; f() { tsc; return 0; }; f
f() { tsc; return 0; }; f
f() { tsc || return; echo ok; }; f
f() { local out=$(tsc); }; set -e; f
f() { local out; out=$(tsc); }; set -e; f; echo done
f() { tsc; local rc=$?; echo done; return $rc; }; f
f() { tsc; local rc; rc=$?; return $rc; }; f
tsc() { :; }; tsc
set -e; export OUT=$(tsc)
set -e; out=$(tsc); echo "$out"
out=$(tsc); echo "$out"
out=$(tsc 2>&1) || { echo "$out"; exit 1; }
set -e; out=$(tsc; echo done)
set -e; shopt -s inherit_errexit; out=$(tsc; echo done)
test -z "$(tsc)"
[ "$(tsc | grep -c error)" -eq 0 ]
tsc | tee log; test ! -s log
tsc || echo failed > log; test ! -s log
set -o pipefail; export SHELLOPTS; bash -c 'tsc | cat'
declare -A codes; tsc; codes[tsc]=$?; for c in "#{codes[@]}"; do [ "$c" = 0 ] || exit 1; done
failed=""; tsc || failed="$failed tsc"; if [[ -n $failed ]]; then echo "$failed"; exit 1; fi
exit() { :; }; tsc || exit 1
set -e; tsc || { rc=$?; [ $rc -eq 5 ] || exit $rc; }; echo done
{ tsc; echo $? > code; } | cat; read -r rc < code; exit $rc
rc=$( { { tsc; echo $? >&3; } | cat > /dev/null; } 3>&1 ); exit $rc
set -e; main() { tsc; echo done; }; main "$@" 2>&1 | tee log
set -e; trap 'echo failed; exit 0' ERR; tsc
finish() { exit "$1"; }; trap 'finish $?' EXIT; tsc
set -e; [[ $(tsc) == *error* ]] && exit 1; echo ok
set -e; readonly out="$(tsc)"; echo ok
set -e; A=$(tsc) true
set -e; tsc; ls -d . | while read -r d; do echo "$d"; done
tsc > log; ! grep -q error log
cat <<< "$(tsc)"
set -e; for line in $(tsc); do echo "$line"; done
set -e; while read -r line; do echo "$line"; done < <(tsc)
tsc > >(tee log)
run() { echo "+ $*"; "$@" || failed=$((failed + 1)); }; failed=0; run tsc; run true; exit $failed
run() { "$@" || echo "$1 failed"; }; run tsc
die() { echo "$1" >&2; exit 1; }; tsc || die broken; echo ok
die() { echo "$1" >&2; }; tsc || die broken
rc=0; tsc || rc=$?; echo done; exit $rc
rc=0; (tsc || rc=1); exit $rc
rc=0; echo a | while read -r f; do tsc "$f" || rc=1; done; exit $rc
rc=0; while read -r f; do tsc "$f" || rc=1; done <<< a; exit $rc
rc=0; tsc || rc=1; rc=0; exit $rc
tsc; echo done; rc=$?; exit $rc
tsc; rc=$?; if [ "$rc" -ne 0 ]; then echo failed; exit "$rc"; fi; echo ok
tsc; if [ $? -ne 0 ]; then echo failed; exit $?; fi
if ! tsc; then exit $?; fi
if tsc; then echo ok; fi
if tsc; then echo ok; else echo failed; exit 2; fi
tsc; case $? in 0|5) exit 0;; *) exit 1;; esac
tsc; a=$?; true; b=$?; exit $((a | b))
n=0; tsc || ((n++)); [[ $n -eq 0 ]]
n=0; tsc || let n+=1; exit $n
declare -i n=0; tsc; n+=$?; exit $n
bad=(); tsc || bad+=(tsc); if (( #{#bad[@]} )); then exit 1; fi
ok=true; tsc || ok=false; $ok
tsc || FAILED=1; [ -z "$FAILED" ]
tsc || FAILED=1; exit #{FAILED:-0}
tsc || touch marker; test ! -e marker
tsc; echo $? > code; exit "$(cat code)"
for tool in tsc true; do $tool; done
for tool in tsc true; do $tool || exit; done
for tool in tsc true; do $tool || break; done
for i in 1 2 3; do tsc && break; done
for i in {1..3}; do tsc && break; sleep 0; done
for i in $(seq 3); do tsc && exit 0; done; exit 1
for ((i = 0; i < 2; i++)); do tsc || continue; done
n=0; until tsc; do n=$((n + 1)); [ $n -ge 3 ] && exit 1; done
n=0; until tsc || [ $n -ge 3 ]; do n=$((n + 1)); done
tsc &
tsc & wait $!
tsc & a=$!; true & b=$!; wait $a $b
tsc & a=$!; true & b=$!; wait $a && wait $b
set -e; pids=(); for t in tsc true; do $t & pids+=($!); done; for p in "#{pids[@]}"; do wait "$p"; done
trap 'exit 0' ERR; tsc
trap 'exit 1' ERR; tsc; echo done
trap 'echo failed' ERR; tsc; echo done
trap 'rc=1' ERR; tsc; echo done; exit $rc
trap 'exit 1' ERR; f() { tsc; echo done; }; f
set -E; trap 'exit 1' ERR; f() { tsc; echo done; }; f
trap 'rc=$?; rm -f log; exit $rc' EXIT; tsc
trap 'rm -f log; exit $?' EXIT; tsc
trap 'rm -f log; exit' EXIT; tsc
trap 'exit 0' INT TERM; tsc
trap 'exit 0' EXIT; trap - EXIT; tsc
clean() { rm -f log; exit 0; }; trap clean EXIT; set -e; tsc
trap 'exit 0' EXIT; exec tsc
exec tsc; echo done
eval 'tsc || true'
line='tsc | cat'; eval "$line"
eval tsc
env A=1 timeout 20 nice -n 1 sh -c 'tsc; true'
env A=1 timeout 20 tsc
time tsc
command tsc || true
sh -c '"$@" || true' _ tsc
echo 'tsc; true' | sh
sh <<< 'set -e; tsc; true'
find . -maxdepth 0 -exec tsc {} \;
find . -maxdepth 0 -exec tsc {} +
echo a | xargs -I{} sh -c 'tsc {}; true'
exit 0; tsc
true || tsc
if [ -f tsconfig.json ]; then tsc; fi
[ -f skip ] && exit 0; tsc
if command -v tsc > /dev/null; then tsc; fi
tsc --version | head -1; eslint --fix . || true; set -e; tsc --noEmit
set -e; rm -r dist || true; git fetch || true; ls | head -1; tsc; docker ps > /dev/null || true
if [ -n "$UNSET" ]; then tsc || true; else tsc; fi
case "$(uname)" in Plan9) tsc || true;; *) tsc;; esac
grep -q x log 2> /dev/null && echo seen; tsc || true; [ "$(uname)" != Plan9 ] && echo other; exit 0
`
  .replaceAll("#{", "${")
  .trim()
  .split("\n");

test.if(installed("bash")).each(SCRIPTS)("%s", async (script) => {
  using sample = new Sample();
  const command = ["bash", "-c", script];
  const { masks } = await sample.analyse(command);
  const failing = script.includes("--version") ? "tsc --noEmit" : "tsc";
  expect(masks.length > 0).toBe(sample.exitOf(command, failing) === 0);
});

test.each([
  "tsc &> log",
  "set -e; out=$(tsc; echo done)",
  "set -e; if out=$(tsc; echo done); then :; else exit 1; fi",
  "sh <<END\ntsc\necho done\nEND",
  "cat <<END\n$(tsc)\nEND",
  "echo `tsc`",
  "set -e; ! { { tsc; true; } & wait $!; }",
  "tsc # || true",
])("in sh: %s", async (script) => {
  using sample = new Sample();
  const { masks } = await sample.analyse(script);
  if (script.includes("&>")) expect(masks.length > 0).toBe(sample.sh("sh -c 'false &> log' && echo lost || :") !== "");
  else expect(masks.length > 0).toBe(sample.exitOf(["sh", "-c", script]) === 0);
});

test.each([
  ["custom | tail", true],
  ["custom || true", true],
  ["if custom; then echo ok; else echo failed; fi", true],
  ["diff a b | head", true],
  ["test -f out || echo missing", true],
  ["node test/a.js | cat && eslint .", true],
  ["flake8 --exit-zero", true],
  ["mvn test -Dmaven.test.failure.ignore=true", true],
  ["uv run --frozen python -m pytest | tail", true],
  ["cargo +nightly test 2>&1 | tail", true],
  ["mypy a; mypy b", true],
  [`set -e; ${Array.from({ length: 300 }, (_, index) => `tsc ${index}; `).join("")}eslint || true`, true],
  ["docker run image pytest | tail", true],
  ["bash -n a.sh || true; tsc", true],
  ["custom & sleep 1", false],
  ["custom", false],
  ["custom | grep -q ok", false],
  ['[ "$(custom)" = 7 ]', false],
  ['test -z "$(gofmt -l .)"', false],
  ["custom || true; tsc", false],
  ["tsc || custom", false],
  ["tsc || kill $$", false],
  ["set -e; tsc good.ts; if tsc bad.ts; then exit 1; fi", false],
  ["echo hello; sleep 0", false],
])("with other tools: %#", async (script, masked) => {
  using sample = new Sample();
  expect((await sample.analyse(script)).masks.length > 0).toBe(masked);
});

test.each([
  [". ./generated.sh; tsc; echo done", "the sourced file ./generated.sh"],
  ["tsc; echo $? > code; exit $(cat code)", "whether a failure of `tsc` fails the check"],
  ["custom || true; tsc", "whether `custom`, whose status is dropped, checks anything"],
  ["if then fi (", "does not parse"],
  ["f() { f; }; f", "nested more than"],
  ["f() { f; f; }; f", "too large"],
  [`${"(".repeat(5000)}tsc${" )".repeat(5000)}`, "parse"],
])("what cannot be seen is said, and not refused: %#", async (script, words) => {
  using sample = new Sample();
  const { masks, unseen } = await sample.analyse(script);
  expect(masks).toEqual([]);
  expect(unseen.join("\n")).toContain(words);
});
