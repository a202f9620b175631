import { describe, expect, test } from "bun:test";
import path from "node:path";
import { parseCommandLine } from "../../src/cli/parse.ts";
import { COMMANDS } from "../../src/cli/table.ts";
import { argvOf } from "../../src/system/command.ts";
import { Project } from "../support/project.ts";

describe.concurrent("the command line", () => {
  test.each([
    [["statsu"], 'Did you mean "status"?'],
    [["ledger", "verfy"], 'Did you mean "ledger verify"?'],
    [["tools", "prob"], 'Did you mean "tools probe"?'],
    [["run", "--dryrun"], 'Did you mean "--dry-run"?'],
    [["--json", "run"], "Flags go after the command"],
    [["status", "extra"], 'Unexpected argument "extra"'],
    [["prove"], "<command...> is missing"],
    [["prove", "--times", "x", "--", "true"], "whole number"],
    [["prove", "--timeout", "5", "--", "true"], "a unit"],
    [["prove", "--note", "--", "true"], "--note needs a value"],
    [["ledger", "record", "--verdict", "pass"], 'Unknown flag "--verdict"'],
    [["run"], "no loop-contract.md"],
  ])("%j is refused", async (args, message) => {
    using project = new Project({}, { git: false });
    const { code, stderr } = await project.proofloop(...args);
    expect(stderr).toContain(message);
    expect(code).toBe(2);
  });

  test.each(COMMANDS.map(({ name }) => name))("%s has help, with examples that parse", async (name) => {
    using project = new Project({}, { git: false });
    const { code, stdout } = await project.proofloop(...name.split(" "), "--help");
    const { command } = await COMMANDS.find((listing) => listing.name === name).load();
    expect([code, stdout.includes(command.examples[0])]).toEqual([0, true]);
    for (const example of command.examples) {
      const [program, ...args] = await argvOf(example);
      if (program === "proofloop") await parseCommandLine(args);
    }
  });

  test("the demo runs with nothing but git on PATH", async () => {
    using project = new Project({}, { git: false });
    project.sh('ln -s "$(command -v git)" "$BOX/git"; rm "$HOME/.gitconfig"');
    const { code, stdout } = await project.start(["demo"], {
      env: { PATH: project.box, TMPDIR: path.dirname(project.box) },
    }).done;
    expect(stdout).toMatch(
      /scripted[\s\S]*planned[\s\S]*returns 900[\s\S]*a hidden test fails[\s\S]*joins the work[\s\S]*goal-met/,
    );
    expect(code).toBe(0);
  });
});
