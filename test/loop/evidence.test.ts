// What a check shows, and how often it is run for that.
import { expect, test } from "bun:test";
import { BREAK_LABEL, criterion, FIX, Loop, ofType, PASS, verdict } from "../support/loop.ts";

const TAP = `#!/bin/sh
echo 1..3; failed=0; n=0
for one in total label staging; do
  n=$((n + 1))
  if ./test/$one.sh >/dev/null; then echo "ok $n - $one"; else echo "not ok $n - $one"; failed=1; fi
done
exit $failed
`;
const SUITE = { "suite.sh": TAP, "test/staging.sh": "#!/bin/sh\nexit 1\n" };
const COUNT = `echo run >> "$BOX/runs"; n=$(wc -l < "$BOX/runs")`;
const checking = (script, maker, more = {}) =>
  new Loop({
    files: { "check.sh": `#!/bin/sh\n${script}\n` },
    maker,
    contract: { criteria: [criterion("total", { check: "./check.sh" })], ...more },
  });
const runsOf = (result) => ofType(result, "proof").reduce((sum, { runs }) => sum + runs.length, 0);

test.concurrent("a gate that was red may keep its old failure, and may not gain one", async () => {
  using loop = new Loop({
    files: SUITE,
    maker: `${FIX}; if [ $N = 1 ]; then ${BREAK_LABEL}; fi`,
    contract: { gates: [{ check: "./suite.sh", allowMasked: true }] },
  });
  const result = await loop.run();
  expect([result.json.reason, ofType(result, "set-aside").length, loop.landed("src/label.sh")]).toEqual([
    "goal-met",
    1,
    expect.stringContaining("EUR"),
  ]);
  expect(loop.prompt("maker", 2)).toContain('These tests fail, and did not before: "label"');
});

test.concurrent("a red gate whose tests cannot be read is said to guard nothing", async () => {
  using loop = new Loop({ files: SUITE, contract: { gates: ["./test/staging.sh"] } });
  const texts = [
    (await loop.proofloop("run")).stdout,
    loop.prompt("checker", 1),
    (await loop.proofloop("report", "--format", "markdown")).stdout,
  ];
  for (const text of texts) expect(text).toContain("guards nothing");
});

test.concurrent.each([3, 7])("a check that fails one run in %d is not proven until it is mended", async (period) => {
  using loop = checking(
    `${COUNT}; test -e src/mended || [ $((n % ${period})) != 1 ]`,
    `echo $N > src/try; if [ $N = 2 ]; then touch src/mended; fi`,
  );
  const result = await loop.run();
  const [baseline, first, last] = ofType(result, "proof");
  expect([result.json.reason, baseline.problem, first.green, loop.calls("maker")]).toEqual([
    "goal-met",
    "flaky",
    false,
    2,
  ]);
  expect((1 - 1 / period) ** last.runs.length).toBeLessThan(0.03);
});

test.concurrent.each([
  ["from the start", "", 2],
  ["only after the first attempt", "test -e src/try || exit 3;", 3],
])("noise that a check prints %s is no progress", async (_, before, calls) => {
  using loop = checking(
    `${before} echo "FAIL job=$(od -An -N6 -tx1 /dev/urandom | tr -d ' ') on worker $$"; exit 1`,
    "echo $N > src/try",
  );
  expect([(await loop.run()).json.reason, loop.calls("maker")]).toEqual(["stalled", calls]);
});

test.concurrent.each([
  ["falls", "-", "goal-met", 5],
  ["rises", "+", "stalled", 2],
])("a size that %s", async (_, sign, reason, calls) => {
  using loop = checking(
    'kb=$(cat src/size); [ $kb -le 200 ] || { echo "FAIL the bundle has $kb kB"; exit 1; }',
    `echo $(($(cat src/size) ${sign} 20)) > src/size`,
  );
  loop.write({ "src/size": "300\n" });
  expect([(await loop.run()).json.reason, loop.calls("maker")]).toEqual([reason, calls]);
});

test.concurrent("the checker's verdict on untouched files is no strike", async () => {
  const checker = `if [ $N = 4 ]; then ${PASS}; else ${verdict("fail", [{ severity: "major", summary: "WORD is missing" }])} | sed "s/WORD/$(echo one two three | cut -d' ' -f$N)/"; fi`;
  using loop = new Loop({ checker, maker: "echo $N > src/note", contract: { criteria: [criterion("label")] } });
  expect([(await loop.run()).json.reason, loop.calls("maker")]).toEqual(["goal-met", 3]);
});

const parts = (count) =>
  Array.from({ length: count }, (_, at) => criterion(`part-${at}`, { check: `test -e src/part-${at}` }));
const MAKE_PART = 'touch "src/$PROOFLOOP_CRITERION"';

test.concurrent("criteria that are green already are judged together", async () => {
  using loop = new Loop({
    files: Object.fromEntries(parts(25).map(({ id }) => [`src/${id}`, ""])),
    contract: { criteria: parts(25) },
  });
  expect([(await loop.run()).json.reason, loop.calls("maker"), loop.calls("checker")]).toEqual(["goal-met", 0, 2]);
});

test.concurrent("check runs grow in proportion to the number of red criteria", async () => {
  using loop = new Loop({ maker: MAKE_PART, contract: { criteria: parts(24), budget: { iterations: 24 } } });
  const result = await loop.run();
  expect([result.json.reason, runsOf(result) <= 9 * 24]).toEqual(["goal-met", true]);
  const last = new Map(ofType(result, "proof").map(({ criterion: id, tree }) => [id, tree]));
  expect(new Set(last.values())).toEqual(new Set([loop.sh("git rev-parse proofloop/loop^{tree}")]));
});

test.concurrent("a criterion that a commit broke unseen is mended before the goal is met, and no later attempt is blamed", async () => {
  const criteria = parts(10).map(({ id, check }) => criterion(id, { check: `${check} -a ! -e src/veto-${id}` }));
  // The criterion that has just landed is the last to be held against the next attempt.
  const maker = `${MAKE_PART}; rm -f src/veto-$PROOFLOOP_CRITERION; if [ $N = 7 ]; then touch src/veto-part-5; fi`;
  using loop = new Loop({ maker, contract: { criteria, budget: { iterations: 12 } } });
  const result = await loop.run();
  expect([result.code, ofType(result, "set-aside"), loop.calls("maker")]).toEqual([0, [], 11]);
  expect(loop.inClone("ls src | grep -c part-")).toBe("10");
});

test.concurrent("a verdict that a later commit made stale is renewed, though a question ends the run", async () => {
  const maker = `if [ $N = 3 ]; then touch src/half; echo '{"blocked": "Which?"}'; else ${MAKE_PART}; fi`;
  using loop = new Loop({ maker, contract: { criteria: parts(3) } });
  expect([(await loop.run()).json.reason, loop.calls("checker")]).toEqual(["needs-human", 3]);
  expect((await loop.status()).criteria.map(({ status }) => status)).toEqual(["met", "met", "parked"]);
});

test.concurrent("repeats that come from a cache do not prove a flaky check", async () => {
  const script = `${COUNT}; if [ -e src/try ]; then printf 'ok  \\tshop\\t(cached)\\n'; else [ $((n % 2)) = 0 ]; fi`;
  using loop = checking(script, "echo $N > src/try");
  const result = await loop.run();
  expect([result.json.reason, ofType(result, "proof").at(-1).problem]).toEqual(["stalled", "cached"]);
});

test.concurrent.each([
  ["a further assertion", "echo 'assert sum' >> test/cases.sh", "goal-met"],
  ["a second test of the same title", `echo 'test("sums")' >> test/cases.sh`, "goal-met"],
  ["a changed assertion", "echo 'assert sum' > test/cases.sh; echo >> test/cases.sh", "stalled"],
])("under a coverage threshold, %s", async (_, maker, reason) => {
  const summary = "echo 'Test Suites: 1 passed, 1 total'; echo 'Tests:       1 passed, 1 total'";
  using loop = checking(`${summary}; [ $(wc -l < test/cases.sh) -gt 1 ]`, maker);
  loop.write({ "test/cases.sh": 'test("sums"); assert total\n' });
  expect((await loop.run()).json.reason).toBe(reason);
});
