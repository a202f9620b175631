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

  test("an old git is refused by name, before a run and where it lacks a flag", async () => {
    using loop = new Loop();
    const env = { PATH: `${loop.box}:${loop.env.PATH}` };
    const oldGit = (rest) => `#!/bin/sh\n[ "$1" != --version ] || exec echo git version 2.9.5\n${rest}\n`;
    for (const [command, rest] of [
      ["run", `exec ${Bun.which("git")} "$@"`],
      ["audit", "exit 129"],
    ]) {
      loop.write({ "../box/git": oldGit(rest) });
      const { code, stderr } = await loop.start([command], { env }).done;
      expect([code, stderr]).toEqual([2, expect.stringContaining("needs git 2.32 or later, and this is 2.9.")]);
    }
  });

  test("a list that gh has cut short is refused", async () => {
    using loop = new Loop();
    const issues = Array.from({ length: 30 }, (_, index) => ({ number: index + 1, title: `Issue ${index}` }));
    loop.write({ "../box/gh": `#!/bin/sh\necho '${JSON.stringify(issues)}'\n` });
    const dryRun = (...flags) => {
      loop.contract({ intake: { command: [`${loop.box}/gh`, "issue", "list", ...flags] } });
      return loop.proofloop("run", "--dry-run");
    };
    expect([(await dryRun()).stderr, (await dryRun("--limit", "30")).code]).toEqual([
      expect.stringContaining("Add --limit 500"),
      0,
    ]);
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
