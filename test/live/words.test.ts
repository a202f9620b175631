import { expect, test } from "bun:test";
import { claudeCode } from "../../plugins/agents/claude-code.ts";
import { narrator } from "../../src/agents/narrate.ts";
import { Transcript } from "../../src/agents/transcript.ts";
import { criterion, Loop, WANDER } from "../support/loop.ts";
import { Project, until, writeFiles } from "../support/project.ts";
import { atTerminal } from "../support/signals.ts";

const ASK = { blocked: "Is VAT included?", options: ["Yes", "No"] };
const fenced = (object) => `\`\`\`json\n${JSON.stringify(object, null, 2)}\n\`\`\``;

test.each([
  ["alone", JSON.stringify(ASK), undefined],
  ["after words", `I must ask. ${JSON.stringify(ASK)}`, "I must ask."],
  ["in a fence", `I must ask.\n\n${fenced(ASK)}`, "I must ask."],
  ["that is longer than the ledger's account", fenced({ blocked: "Why? ".repeat(200) }), undefined],
  ["of lessons", `Done.\n${JSON.stringify({ learned: ["Prices are in cents."] })}`, "Done."],
])("a closing object %s is not quoted as what the maker said", async (_, reply, words) => {
  using loop = new Loop({ maker: 'cat "$BOX/reply"', contract: { budget: { iterations: 1 } } });
  writeFiles(loop.box, { reply });
  expect(/said +"(.*)"/.exec((await loop.proofloop("run")).stdout)?.[1]).toBe(words);
  const { timeline } = (await loop.proofloop("report", "--json")).json;
  expect(timeline[1].steps.find(({ label }) => label === "changed").said).toBe(words);
});

test("nor is it shown as an agent's activity", () => {
  const told = [];
  const narrate = narrator((text) => told.push(text));
  for (const line of ["[1/2] Reading", ...fenced(ASK).split("\n"), JSON.stringify(ASK)])
    narrate({ type: "text", text: `${line}\n` });
  expect(told).toEqual(['"[1/2] Reading"']);
});

test("what Claude Code says along the way is its activity, and no part of its reply", () => {
  const [told, transcript] = [[], new Transcript(claudeCode, { role: "maker" })];
  const line = { type: "assistant", message: { content: [{ type: "text", text: "I will read the sum." }] } };
  transcript.line(JSON.stringify(line)).forEach(narrator((text) => told.push(text)));
  expect([told, transcript.reply]).toEqual([['"I will read the sum."'], ""]);
});

test("the ending names the command that answers its one question", async () => {
  const maker = `echo '${JSON.stringify(ASK)}'`;
  using one = new Loop({ maker });
  const { stdout } = await one.proofloop("run");
  expect(stdout).toMatch(/1\. Yes\n +2\. No\n/);
  const [, command] = /Next: Reply with `proofloop (answer total "your reply")`, or with an option's number/.exec(
    stdout,
  );
  expect(one.sh(`$PROOFLOOP ${command} --later`)).toBe("Answered total: your reply");
  using two = new Loop({
    maker,
    contract: { criteria: ["a", "b"].map((id) => criterion(id, { check: `test -f ${id}` })) },
  });
  expect((await two.proofloop("run")).stdout).toContain("Next: Reply with `proofloop answer`, which lists");
});

test("an ending for another reason names a question that is open", async () => {
  const criteria = ["a", "b"].map((id) => criterion(id, { check: `test -f ${id}` }));
  using loop = new Loop({ maker: `echo '${JSON.stringify(ASK)}'`, contract: { criteria, budget: { iterations: 1 } } });
  expect((await loop.proofloop("run")).stdout).toMatch(
    /budget: .*A question is open too. Reply with `proofloop answer a /s,
  );
});

test("a remark that still holds is printed once", async () => {
  const maker = `${WANDER}; echo reworded > test/fixtures/note.txt`;
  const files = { "test/fixtures/note.txt": "worded\n" };
  using loop = new Loop({ maker, files, contract: { budget: { iterations: 3 } } });
  const remarks = (await loop.proofloop("run")).stdout.match(/^ {2}remark .*/gm);
  expect([remarks.length, loop.read(".proofloop/loop/ledger.jsonl").match(/"type":"remarks"/g).length]).toEqual([1, 3]);
});

test("prove gives a terminal its check's colours and progress bars", async () => {
  const output = "1/2\r2/2 \x1b[32mok\x1b[0m";
  using project = new Project({ output });
  const terminal = atTerminal(project, [...project.command, "prove", "--allow-masked", "--", "cat", "output"]);
  expect(await terminal.exited).toBe(0);
  await until(() => terminal.screen().includes("green"));
  expect(terminal.screen()).toContain(output);
});
