import { describe, expect, test } from "bun:test";
import path from "node:path";
import { FIX, ofType } from "../support/loop.ts";
import { CLIS, loopAt, PASSING } from "./clis.ts";
import { modelServer } from "./model-server.ts";

const ASKING = JSON.stringify({ edit: "ask", bash: "ask", webfetch: "ask" });
const SPEAKERS = {
  gemini: { command: ["gemini", "--acp", "--skip-trust", "--model", "gemini-2.5-pro"] },
  opencode: {
    command: ["opencode", "acp"],
    model: "anthropic/claude-sonnet-4-6",
    env: { OPENCODE_PERMISSION: ASKING },
  },
};

/** Answers requests for a title by itself, since they offer no tools. */
const serverFor = (next) => modelServer((request) => (request.tools?.length ? next() : { text: "A title" }));

describe.each(Object.keys(SPEAKERS))("acp with %s", (name) => {
  const { shell, write, read } = CLIS[name];
  const maker = { agent: "acp", ...SPEAKERS[name] };

  test("the maker is allowed to write, and the checker is refused", async () => {
    const turns = [];
    using server = serverFor(() => turns.shift());
    using loop = loopAt(server, {
      contract: { maker, checker: maker, budget: { iterations: 1 }, workspace: { forbid: ["mkdir forbidden"] } },
    });
    const at = (file) => path.join(loop.dir, file);
    turns.push(shell(FIX), write(at("src/note.txt")), shell("true && mkdir forbidden"), { text: "Fixed." });
    turns.push(write(at("checker.txt")), shell("echo mine > shell.txt"), read(at("src/note.txt")), PASSING);

    const result = await loop.run();
    expect(result.json).toMatchObject({ reason: "goal-met" });
    expect([turns, ofType(result, "verdict-void"), ofType(result, "kept")]).toEqual([[], [], []]);
    expect(loop.sh("git diff --name-only main; git status --porcelain")).toBe("src/note.txt\nsrc/total.sh");
    expect(ofType(result, "attempt")[0].account).toBe("Fixed.");
    expect(ofType(result, "tool")[0]).toMatchObject({ role: "maker", name: "execute" });
    expect(loop.exists("forbidden")).toBe(false);
    const { spent } = await loop.status();
    if (name === "opencode") expect(spent.usd).toBeCloseTo(8 * CLIS.opencode.usd, 6);
    else expect(spent.usd).toBeNull();
  });

  // opencode passes on no status.
  test.if(name === "gemini")("a 401 needs a person", async () => {
    using server = serverFor(() => ({ status: 401, error: { code: 401, type: "authentication_error" } }));
    using loop = loopAt(server, { contract: { maker, budget: { iterations: 1 } } });
    const result = await loop.run();
    expect([ofType(result, "call-ended")[0].failure?.kind, result.json.reason]).toEqual([
      "authentication",
      "needs-human",
    ]);
  });
});
