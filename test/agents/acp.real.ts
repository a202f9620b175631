import { describe, expect, test } from "bun:test";
import { FIX, ofType } from "../support/loop.ts";
import { CLIS, landed, loopAt, OVER_ACP, PASSING } from "./clis.ts";
import { titlingServer } from "./model-server.ts";

describe.each(Object.keys(OVER_ACP))("acp with %s", (name) => {
  const { shell, write, read } = CLIS[name];
  const maker = OVER_ACP[name];

  test("the maker's work lands on the loop's branch", async () => {
    const turns = [];
    using server = titlingServer(() => turns.shift());
    using loop = loopAt(server, {
      contract: { maker, checker: maker, budget: { iterations: 1 }, workspace: { forbid: ["touch forbidden"] } },
    });
    turns.push(shell(FIX), write("src/note.txt"), shell("true && touch forbidden"), { text: "Fixed." });
    turns.push(read("src/note.txt"), PASSING);

    const result = await loop.run();
    expect(result.json).toMatchObject({ reason: "goal-met" });
    expect([turns, ofType(result, "verdict-void"), ofType(result, "kept")]).toEqual([[], [], []]);
    expect(landed(loop)).toEqual(["src/note.txt", "src/total.sh"]);
    expect(loop.sh("git show proofloop/loop:src/total.sh")).toContain("$1 * $2");
    expect(ofType(result, "attempt")[0].account).toBe("Fixed.");
    expect(ofType(result, "tool")[0]).toMatchObject({ role: "maker", name: "execute" });
    const { spent } = await loop.status();
    if (name === "opencode") expect(spent.usd).toBeCloseTo(6 * CLIS.opencode.usd, 6);
    else expect(spent.usd).toBeNull();
  });

  // opencode passes on no status.
  test.if(name === "gemini")("a 401 needs a person", async () => {
    using server = titlingServer(() => ({ status: 401, error: { code: 401, type: "authentication_error" } }));
    using loop = loopAt(server, { contract: { maker, budget: { iterations: 1 } } });
    const result = await loop.run();
    expect([ofType(result, "call-ended")[0].failure?.kind, result.json.reason]).toEqual([
      "authentication",
      "needs-human",
    ]);
  });
});
