// What each scheduler needs to be told so that a run really starts.
import { expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { parse } from "yaml";
import { parseContract } from "../../src/contract/parse.ts";
import { github } from "../../src/triggers/units/github.ts";
import { systemd, windows } from "../../src/triggers/units/local.ts";
import { cronTimes } from "../../src/triggers/units/unit.ts";
import { installed } from "../support/project.ts";

const [MINUTE, HOUR] = [60_000, 3_600_000];
const job = (everyMs) => ({ label: "loop", command: ["proofloop"], directory: "/", path: "/bin", everyMs, cost: "" });
const EVEN = [
  [15 * MINUTE, "*/15 * * * *"],
  [HOUR, "17 */1 * * *"],
  [6 * HOUR, "17 */6 * * *"],
  [24 * HOUR, "17 2 * * *"],
  [168 * HOUR, "17 2 * * 1"],
];

test.each(EVEN)("cron repeats every %d ms", (everyMs, fields) => expect(cronTimes(everyMs)).toBe(fields));

test.if(installed("systemd-analyze"))(
  "a systemd timer keeps its interval by the calendar, and makes up for a missed run",
  () => {
    for (const [everyMs] of EVEN) {
      const [, calendar] = systemd(job(everyMs)).files[1].text.match(/^OnCalendar=(.*)\nPersistent=true$/m);
      const options = { encoding: "utf8", env: { ...process.env, TZ: "UTC" } };
      const { stdout } = spawnSync("systemd-analyze", ["calendar", "--iterations=3", calendar], options);
      const [first, second, third] = stdout.match(/\S+ \S+ UTC/g).map(Date.parse);
      expect([second - first, third - second]).toEqual([everyMs, everyMs]);
    }
  },
);

test("a systemd timer that fits no calendar fires soon after each start", () => {
  expect(systemd(job(72 * HOUR)).files[1].text).toContain("OnActiveSec=600s\nOnUnitActiveSec=259200s");
});

test("a Windows task starts and goes on without mains power", () => {
  expect(windows(job(HOUR)).files[0].text.match(/(?<=<\w+OnBatteries>)\w+/g)).toEqual(["false", "false"]);
});

const CONTRACT = `---
criteria: [{ id: tests, claim: They pass., check: npm test }]
maker:
  agent: opencode
  model: openai/gpt-5.5
  fallback: { agent: gemini }
  escalate: { agent: codex, fallback: { agent: opencode, model: openrouter/qwen/qwen3-coder } }
checker: { agent: opencode, model: google/gemini-2.5-pro }
---
The goal.
`;

function workflow(everyMs, on = ["schedule"]) {
  const contract = parseContract(CONTRACT, "/project/loop-contract.md", "loop-contract.md");
  const options = { on, contractPath: "loop-contract.md", base: "main", workflow: "CI" };
  return parse(github(job(everyMs), contract, options).files[0].text).jobs.loop.steps;
}

test("a workflow installs every agent that a run may call, and passes on the key of each model", () => {
  const steps = workflow(HOUR);
  expect(steps.flatMap(({ run }) => run?.match(/(?<=npm install --global )\S+/) ?? []).sort()).toEqual([
    "@google/gemini-cli",
    "@openai/codex",
    "opencode-ai",
  ]);
  expect(Object.keys(steps.find(({ name }) => name === "Run").env).sort()).toEqual([
    "CODEX_API_KEY",
    "GEMINI_API_KEY",
    "GOOGLE_GENERATIVE_AI_API_KEY",
    "OPENAI_API_KEY",
    "OPENROUTER_API_KEY",
  ]);
  expect(steps[0].with.submodules).toBe("recursive");
});

test("only the steps that push get the token that may change workflows", () => {
  const pushing = workflow(HOUR).filter((step) => JSON.stringify(step).includes("secrets.PROOFLOOP_TOKEN"));
  expect(pushing.map(({ name }) => name)).toEqual(["Hand the campaign on", "Open a pull request"]);
});

test("an interval that GitHub does not keep is refused", () => {
  expect(() => workflow(2 * MINUTE)).toThrow("at most every 5 minutes");
  expect([workflow(5 * MINUTE), workflow(2 * MINUTE, ["push"])].flat()).not.toBeEmpty();
});
