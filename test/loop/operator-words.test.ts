import { describe, expect, test } from "bun:test";
import { FIX, Loop, PASS } from "../support/loop.ts";
import { ISOLATIONS } from "./support.ts";

describe.concurrent("what the operator says is not lost", () => {
  test.each(["answer", "steer"])("when the maker both fixed and asked: %s", async (command) => {
    using loop = new Loop({ maker: `${FIX}; [ $N != 1 ] || echo '{"blocked": "Round up or down?"}'` });
    expect((await loop.run()).json.reason).toBe("needs-human");
    await loop.proofloop(command, "Always downwards");
    expect([(await loop.run()).json.reason, loop.calls("maker")]).toEqual(["goal-met", 2]);
    expect(loop.prompt("maker", 2)).toContain("Always downwards");
  });

  test.each(ISOLATIONS)("when an agent %s cleans an untracked STEERING.md away", async (_where, contract) => {
    using loop = new Loop({
      contract,
      maker: `git clean -qfd; [ $N = 1 ] || ${FIX}`,
      checker: `git clean -qfd; ${PASS}`,
    });
    loop.write({ "STEERING.md": "Multiply\r\n" });
    expect([(await loop.run()).json.reason, loop.read("STEERING.md")]).toEqual(["goal-met", "Multiply\r\n"]);
    expect(loop.prompt("maker", 2)).toContain("Multiply");
  });
});
