import { expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { chunkMender } from "../../plugins/agents/builtin/chunks.ts";
import { endsIn } from "../../plugins/agents/builtin/closing.ts";
import { failureOf, persist } from "../../plugins/agents/builtin/faults.ts";
import { edit, read, write } from "../../plugins/agents/builtin/files.ts";
import { addressOf } from "../../plugins/agents/builtin/http.ts";
import { builtin } from "../../plugins/agents/builtin/index.ts";
import { search } from "../../plugins/agents/builtin/search.ts";
import { slipIn } from "../../plugins/agents/builtin/slips.ts";
import { FIRST_TERMS, relaxed } from "../../plugins/agents/builtin/terms.ts";
import { toolsFor } from "../../plugins/agents/builtin/tools.ts";
import { sizeOf, trimmed } from "../../plugins/agents/builtin/trim.ts";
import { forbiddenIn } from "../../plugins/agents/support/forbid.ts";
import { PLAN_SCHEMA, RULING_SCHEMA } from "../../src/agents/reply-schemas.ts";
import { Project } from "../support/project.ts";

test.each([
  ["http://h:1", "openai", "http://h:1/v1/chat/completions"],
  ["http://h:1/v1/", "openai", "http://h:1/v1/chat/completions"],
  ["http://h/v1beta/openai/chat/completions?v=2", "openai", "http://h/v1beta/openai/chat/completions?v=2"],
  ["https://h/v1", "anthropic", "https://h/v1/messages"],
  ["https://h/anthropic", "anthropic", "https://h/anthropic/v1/messages"],
])("%s with the %s API is asked at %s", (url, api, address) => expect(addressOf({ url, api }, "chat")).toBe(address));

test("only a maker has tools that write files, and a role that only reads has no shell", () => {
  expect(
    ["work", "run", "read"].map((access) =>
      toolsFor(access)
        .map(({ name }) => name)
        .join(" "),
    ),
  ).toEqual(["read search write edit shell", "read search shell", "read search"]);
});

const FORBID = ["git push", "rm -rf", "terraform", "./deploy.sh"];

test.each([
  "git push",
  "make && A=1 /usr/bin/git -C lib 'push' origin",
  "echo $(git push)",
  "if true; then env A=1 timeout 5 git push & fi",
  `bash -lc "cd x; git push"`,
  "eval git push",
  "rm build -rf",
  "ls | xargs terraform",
  "bash -eo pipefail deploy.sh",
  ". ./deploy.sh",
  "uv run --frozen terraform",
  "python3 -m terraform",
  "sh <<E\ngit push\nE",
  "sh -c -- 'git push'",
  "trap 'git push' EXIT",
])("`%s` is forbidden", (script) => expect(forbiddenIn(script, FORBID)).toBeString());

test.each([
  "git stash push",
  "git commit -m push",
  "echo git push",
  "cat > a <<E\ngit push\nE",
  "rm a",
  "ls terraform",
  "sh -n deploy.sh",
  "sh lint.sh deploy.sh",
  "git commit -m terraform",
])("%j is allowed", (script) => expect(forbiddenIn(script, FORBID)).toBeUndefined());

const TASK = { endpoint: { url: "http://h/v1", api: "openai" }, model: "m" };

test.each([
  [{ text: "ECONNREFUSED" }, "outage", "cannot be reached"],
  [{ text: "Proxy refused to open a tunnel: 407 Auth" }, "setup", "wants a password"],
  [{ status: 401, text: "" }, "authentication", "none was sent"],
  [{ status: 429, text: "insufficient_quota" }, "billing", "wants payment"],
  [{ status: 429, text: "too many tokens" }, "rate-limit", "limits the rate"],
  [{ status: 400, text: "m is not a valid model ID" }, "setup", 'has no model "m"'],
  [{ status: 400, text: "m does not support tools" }, "setup", "cannot call tools"],
  [{ status: 404, text: "Not Found" }, "setup", "does not speak the openai API"],
  [{ status: 200, text: "<html>" }, "setup", "a web page"],
  [{ status: 502, text: "" }, "outage", "has failed"],
  [{ ending: "refused", text: "content_filter" }, "other", "would not finish"],
  [{ ending: "broken", text: "Context size has been exceeded." }, "overflow", "too small a context"],
  [{ ending: "broken", text: "Stream ended" }, "outage", "broke off"],
])("%j is a fault of the kind %s", (fault, kind, words) => {
  expect(failureOf(fault, TASK)).toMatchObject({ kind, message: expect.stringContaining(words) });
});

test("a server that is down is waited for only if it has answered before", async () => {
  const kindOf = (hasAnswered) =>
    persist(failureOf({ text: "refused" }, TASK), { hasAnswered }, { tries: 3, isUnderWay: false }).catch(
      ({ failure }) => failure.kind,
    );
  expect([await kindOf(true), await kindOf(false)]).toEqual(["outage", "setup"]);
});

test("a request that is refused costs no iteration if the server has never answered", async () => {
  const failure = failureOf({ status: 400, text: "No models loaded" }, TASK);
  const kindOf = (hasAnswered) =>
    persist(failure, { hasAnswered }, { tries: 0, isUnderWay: false }).catch(({ failure }) => failure.kind);
  expect([await kindOf(true), await kindOf(false)]).toEqual(["other", "setup"]);
});

test("a setting that the server refuses by name is given up, as far as it can be", () => {
  const refusing = (text, api, terms = FIRST_TERMS) => {
    const next = relaxed(terms, { status: 400, text }, api);
    return next ? refusing(text, api, next) : terms;
  };
  expect(refusing("max_tokens is too large", "anthropic")).toEqual({ replyTokens: 2000, asksForUsage: true });
  expect(refusing("Unknown field stream_options", "openai")).toEqual({ ...FIRST_TERMS, asksForUsage: false });
  expect(refusing("prompt is too long", "anthropic")).toEqual(FIRST_TERMS);
});

test("calls that a server numbers alike are told apart, and the pieces of one call are not", () => {
  const calls = [
    { index: 0, id: "a", function: { name: "read" } },
    { index: 0, id: "other", function: { arguments: "{" } },
    { index: 0, id: "b", function: { name: "read", arguments: "{" } },
    { index: 1, id: "c", function: { name: "read" } },
    { index: 0, function: { arguments: "}" } },
  ];
  const mend = chunkMender();
  for (const call of calls) mend({ choices: [{ delta: { tool_calls: [call] } }] });
  expect(calls.map(({ index }) => index)).toEqual([0, 0, 1, 2, 1]);
});

test("a call that came as text is told from a reply that speaks of one", () => {
  const texts = ['```json\n{\n  "name": "shell",\n  "arguments": {}\n}\n```', "It now parses `<tool_call>`."];
  expect(texts.map((text) => slipIn(text, false, TASK) !== undefined)).toEqual([true, false]);
});

test("a search takes Perl's classes, enters an ignored folder only if that is named, and refuses a wrong path", async () => {
  using project = new Project({ ".gitignore": "lib\n", "a.txt": "d\n12\n", "lib/b.txt": "34\n" });
  const host = {
    async run([program, ...args]) {
      const { status, stdout } = spawnSync(program, args, { cwd: project.dir, env: project.env, encoding: "utf8" });
      return { code: status, output: stdout };
    },
  };
  const found = async (where) => (await search(host, project.dir, "\\d+", where)).output;
  expect([await found("."), await found("lib")]).toEqual(["a.txt:2:12\n", "lib/b.txt:1:34\n"]);
  await expect(found("src")).rejects.toThrow("There is no src");
});

test("a line that the agent was ended in the middle of is passed over", () => {
  expect(builtin.reader({})('{"type":"usage","usage":{"inp')).toEqual([]);
});

test("a reply ends in an object only if that fits the schema and nothing follows", () => {
  const ruling = '{"ruling": "deny", "quote": "{\\"a\\"}", "reason": "No.", "mood": 1}';
  const replies = [`So {"a": 1}.\n\`\`\`json\n${ruling}\n\`\`\``, `${ruling} Bye.`, '{"ruling": "maybe"}', ""];
  expect(replies.map((reply) => endsIn(reply, RULING_SCHEMA))).toEqual([true, false, false, false]);
});

test("a planner's reply ends in a plan or a question", () => {
  const replies = [
    { plan: { criteria: [{ id: "a", claim: "A.", files: ["t"] }] } },
    { blocked: "Why?" },
    { plan: "a" },
  ];
  expect(replies.map((reply) => endsIn(JSON.stringify(reply), PLAN_SCHEMA))).toEqual([true, true, false]);
});

test("a trimmed conversation fits, keeps its latest turns, and has a call for each result", () => {
  const turns = fc.array(fc.array(fc.nat(5000), { minLength: 1, maxLength: 3 }), { maxLength: 12 });
  const property = fc.property(turns, fc.nat(30_000), (all, room) => {
    const steps = all.flatMap((sizes, turn) => [
      { role: "assistant", turn, content: [{ type: "toolCall" }] },
      ...sizes.map((size) => ({ role: "toolResult", turn, content: [{ type: "text", text: "x".repeat(size) }] })),
    ]);
    const kept = trimmed(steps, room);
    const outline = (messages) => messages.map(({ role, turn }) => `${role} ${turn}`);
    expect(sizeOf(kept)).toBeLessThanOrEqual(room);
    expect(outline(kept)).toEqual(outline(steps.filter(({ turn }) => turn >= kept[0]?.turn)));
    if (sizeOf(steps) <= room) expect(kept).toEqual(steps);
    if (room > 3000 && steps.length > 0) expect(kept).not.toBeEmpty();
  });
  fc.assert(property, { seed: 1 });
});

test("an edit keeps a file's mark, line ends and other bytes, and needs one match", () => {
  using project = new Project({}, { git: false });
  const file = path.join(project.dir, "a.txt");
  fs.writeFileSync(file, Buffer.from("\xef\xbb\xbfone\r\ntwo\r\ncaf\xe9 two\r\n", "latin1"));
  expect(() => edit(project.dir, "a.txt", "two", "2")).toThrow("more than once");
  expect(() => edit(project.dir, "a.txt", "", "2")).toThrow("does not hold");
  edit(project.dir, "a.txt", "one\ntwo", "$&\n2");
  expect(fs.readFileSync(file, "latin1")).toBe("\xef\xbb\xbf$&\r\n2\r\ncaf\xe9 two\r\n");
});

test("a long file is read in parts, in any of the usual encodings", () => {
  using project = new Project({ "a.txt": "\ufeffone\r\ntwo\r\nsix\r\n" }, { git: false });
  fs.writeFileSync(path.join(project.dir, "wide.txt"), Buffer.from("\ufeffé\r\n", "utf16le"));
  expect(read(project.dir, "a.txt", 1, 9)).toBe("one\ntwo\n[Cut after line 2 of 3. Read on from line 3]");
  expect([read(project.dir, "a.txt", 3, 9), read(project.dir, "wide.txt", 1, 9)]).toEqual(["six", "é"]);
  expect(read(project.dir, ".", 1, 99)).toBe("a.txt\nwide.txt");
});

test("no file is written outside the folder, not even through a link", () => {
  using project = new Project({}, { git: false });
  project.sh('ln -s "$BOX" out; ln -s "$BOX/new" dangling');
  for (const name of ["../box/a", "out/deep/a", "dangling"])
    expect(() => write(project.dir, name, "")).toThrow("outside");
  expect(fs.readdirSync(project.box)).toEqual([]);
});
