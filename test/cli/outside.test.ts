import { describe, expect, test } from "bun:test";
import { COMMANDS } from "../../src/cli/table.ts";
import { Loop } from "../support/loop.ts";
import { Project } from "../support/project.ts";

describe.concurrent("the help", () => {
  const listed = COMMANDS.filter(({ summary }) => summary);

  test("fits one screen, leads with `run`, and names the first word of every command", async () => {
    using project = new Project({}, { git: false });
    const { stdout } = await project.proofloop("--help");
    const lines = stdout.trimEnd().split("\n");
    expect([lines.length < 24, lines.filter(({ length }) => length > 80)]).toEqual([true, []]);
    expect(stdout.match(/^ {2}(\w+)/m)[1]).toBe("run");
    expect(stdout.split(/[\s,]+/)).toContainValues(listed.map(({ name }) => name.split(" ")[0]));
  });

  test.each(["help all", "--help --all"])("`%s` describes every command", async (words) => {
    using project = new Project({}, { git: false });
    const { stdout } = await project.proofloop(...words.split(" "));
    expect(listed.filter(({ summary }) => !stdout.includes(summary))).toEqual([]);
  });
});

describe.concurrent("what other programs need", () => {
  test.each(["env", "./a=b/env"])("%s gets variables whose names a shell cannot assign", async (program) => {
    using project = new Project({}, { git: false });
    project.sh('mkdir a=b; ln -s "$(command -v env)" a=b/env');
    const env = { "spring.profiles.active": "it's $(test) *", "-odd": "", DYLD_FRAMEWORK_PATH: "/opt" };
    const { stdout } = await project.start(["prove", "--", program], { env }).done;
    expect(stdout.split("\n")).toContainValues(Object.entries(env).map((pair) => pair.join("=")));
    expect(stdout).not.toContain("CARRIED");
  });

  test("a webhook gets what Discord asks for: content of at most 2,000 characters, with no mention or link", async () => {
    const heard = [];
    using server = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      fetch: async (request) => Response.json(heard.push(await request.json())),
    });
    using loop = new Loop({
      maker: `echo '{"blocked": "[This](https://example.com)? ${"x".repeat(1990)}"}'`,
      contract: { handoff: { notify: `${server.url}hook` } },
    });
    await loop.run();
    const [{ content, allowed_mentions }] = heard;
    expect([content.length <= 2000, allowed_mentions]).toEqual([true, { parse: [] }]);
    expect(content).toStartWith("loop asks about total: \\[This]");
  });
});
