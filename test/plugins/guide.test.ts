import { describe, expect, test } from "bun:test";
import { blocksOf, follow } from "../support/guide.ts";
import { Loop, PASS } from "../support/loop.ts";
import { Project } from "../support/project.ts";

const BLOCKS = blocksOf("docs/plugins.md");

describe.concurrent("the plugin guide", () => {
  test("works from top to bottom, with no runtime on PATH", async () => {
    using project = new Project({}, { git: false });
    project.sh('ln -s "$PROOFLOOP" "$(command -v git)" "$(command -v grep)" "$BOX"');
    project.env.PATH = project.box;
    await follow(BLOCKS, project);
    const status = await project.proofloop("status", "--json");
    expect([project.read("greeting.txt"), status.json.spent.usd]).toEqual(["Welcome\n", 0.5]);
    const recorded = async () =>
      (await project.proofloop("run", "--json")).events
        .find(({ type }) => type === "run-started")
        .plugins.map(({ name }) => name);
    expect(await recorded()).toEqual(["robo", "forge"]);
    await project.proofloop("plugin", "add", "acme.ts");
    expect(await recorded()).toEqual(["robo", "forge", "acme"]);
  });

  test.each([
    [false, "yes"],
    [true, "no"],
  ])(
    "has a conversing adapter: where production is %p, its answer to a checker that would write is %s",
    async (production, answer) => {
      using loop = new Loop({ files: { "chat.ts": BLOCKS.find(({ file }) => file === "chat.ts").text } });
      loop.write({
        "../box/chat": `#!/bin/sh
read -r prompt; echo "may I write?"; read -r answer; echo "$answer" >> "$BOX/answers"
[ "$answer" = no ] || echo 'total() { echo $(($1 * $2)); }' > src/total.sh
${PASS}; echo done; sleep 600`,
      });
      const agent = { agent: "chat", command: [`${loop.box}/chat`] };
      loop.contract({ maker: agent, checker: agent, production });
      await loop.proofloop("plugin", "add", "chat.ts");
      expect((await loop.run()).json.reason).toBe("goal-met");
      expect(loop.read("../box/answers")).toBe(`yes\n${answer}\n`);
    },
  );
});
