import { describe, expect, test } from "bun:test";
import { check } from "prettier";
import { parseContract } from "../../src/contract/parse.ts";
import { converse, DISCOVERABLE, KEYS, Shop } from "./support.ts";

const { enter, down, up, space, interrupt, clear } = KEYS;
const contractOf = (shop) => parseContract(shop.read("loop-contract.md"), "loop-contract.md");

describe.concurrent("the interview, in a pseudo-terminal", () => {
  test("asks for the done-condition first, and needs only a goal and Enter", async () => {
    const programs = { ...DISCOVERABLE.programs, claude: "#!/bin/sh\nexit 1\n" };
    using shop = new Shop({ ...DISCOVERABLE, programs, files: { ...DISCOVERABLE.files, "AGENTS.md": "Be brief." } });
    const { code, screen } = await converse(
      shop,
      ["init"],
      [
        ["How will a machine know", enter],
        ["The goal:", enter],
        ["This needs an answer", "Totals count: all of them", enter],
        ...["stay green", "The maker:", "The checker:"].map((text) => [text, enter]),
        ["Where does"],
        ["In a separate workspace", enter],
        ["Context:", enter],
        ...["iterations?", "running time?", "dollars?", "Anything more?"].map((text) => [text, enter]),
        ["proofloop plan"],
      ],
    );
    expect([code, screen.includes("reach production")]).toEqual([0, false]);
    expect(shop.read("loop-contract.md")).not.toMatch(/workspace|isolation|setup/);
    expect(contractOf(shop)).toMatchObject({
      goal: "Totals count: all of them",
      toPlan: ["goal"],
      gates: ["npm test", "npm run lint"],
      maker: { agent: "claude-code" },
      context: ["AGENTS.md"],
      budget: { iterations: 25, usd: 10 },
    });
  });

  test("records other answers, asks about production, and asks again after a bad one", async () => {
    using shop = new Shop({ withContract: false, files: { ".env": "APP_ENV=production\n", "TODO.md": "- [ ] a" } });
    const { code } = await converse(
      shop,
      ["init", ...shop.agents],
      [
        ["How will a machine know", down, enter],
        ["Which command exits 0", "./test/total.sh", enter],
        ["The goal:", "Right totals", enter],
        ["Where does", down, enter],
        ["Context:", enter],
        ["reach production?", "n"],
        ["iterations?", "0", enter],
        ["above 0", clear, "3", enter],
        ["running time?", "20", enter],
        ["a unit", "m", enter],
        ["Anything more?", space, down, down, space, down, space, down, space, down, space, enter],
        ["Which globs", "*.lock deploy/**", enter],
        ["webhook address", "./page-me", enter],
        ["How often", "24h", enter],
        ["lists the work", enter],
        ["keeps the lessons", "LESSONS.md", enter],
      ],
    );
    expect([code, await check(shop.read("loop-contract.md"), { parser: "markdown" })]).toEqual([0, true]);
    expect(contractOf(shop)).toMatchObject({
      criteria: [{ check: "./test/total.sh" }],
      production: false,
      workspace: { isolation: "branch", protect: ["*.lock", "deploy/**"] },
      budget: { iterations: 3, time: 1_200_000 },
      handoff: { notify: "./page-me" },
      trigger: { every: 86_400_000 },
      intake: { plan: "TODO.md" },
      memory: { learnings: "LESSONS.md" },
    });
  });

  test("asks for no workspace without git, and names none", async () => {
    using shop = new Shop({ withContract: false, git: false });
    const { code, screen } = await converse(
      shop,
      ["init", "--goal", "Right totals", "--check", "./test/total.sh", ...shop.agents],
      [["works in place"], ...["iterations?", "running time?", "Anything more?"].map((text) => [text, enter])],
    );
    expect([code, screen.includes("Where does")]).toEqual([0, false]);
    expect(shop.read("loop-contract.md")).not.toContain("isolation");
  });

  test("says that a loop is the wrong tool where nothing can tell done", async () => {
    using shop = new Shop({ withContract: false });
    const steps = [["How will a machine know", up, enter], ["wrong tool"], ["one of these fit", up, enter]];
    expect([(await converse(shop, ["init"], steps)).code, shop.exists("loop-contract.md")]).toEqual([2, false]);
  });

  test("writes nothing after Ctrl-C", async () => {
    using shop = new Shop(DISCOVERABLE);
    const steps = [["How will a machine know", enter], ["The goal:", interrupt], ["Nothing was written"]];
    expect([(await converse(shop, ["init"], steps)).code, shop.exists("loop-contract.md")]).toEqual([130, false]);
  });
});
