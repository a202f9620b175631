import { describe, expect, test } from "bun:test";
import { flagName } from "../../src/cli/command.ts";
import { COMMANDS } from "../../src/cli/table.ts";
import { installed, Project } from "../support/project.ts";

const FILES = { "nightly.md": "", "two words.md": "", "parts/a.ts": "", "party.txt": "" };

/** What is typed before Tab, and the last word afterwards. */
const CASES = [
  ["sched", "schedule"],
  ["--vers", "--version"],
  ["help sched", "schedule"],
  ["plugin-h", "plugin-h"],
  ["skills inst", "install"],
  ["tools pro", "probe"],
  ["tools --js", "--json"],
  ["run --dry", "--dry-run"],
  ["status --dry", "--dry"],
  ["schedule sys", "systemd"],
  ["schedule --every 6h --json lau", "launchd"],
  ["schedule cron sys", "sys"],
  ["schedule github --on fai", "failure"],
  ["report --format mark", "markdown"],
  ["run --maker cla", "claude-code"],
  ["verify --rubric=doc", "--rubric=document"],
  ["verify --rubric=code --council irr", "irreversibility"],
  ["tools probe notes --agent cur", "cursor"],
  ["status --contract nigh", "nightly.md"],
  ["status --contract=nigh", "--contract=nightly.md"],
  ["status --contract tw", "two words.md"],
  ["status nigh", "nigh"],
  ["run --goal nigh", "nigh"],
  ["plugin new par", "parts"],
  ["plugin add parts/a", "parts/a.ts"],
  ["prove -- acme-ch", "acme-check"],
  ["prove --times 2 -- acme-check nigh", "nightly.md"],
  ["prove -- acme-check --js", "--js"],
];

/** Types each line and Tab at a real terminal. A function in the command's place notes what the line became. */
async function pressTab(project, lines, shell, setUp) {
  const keys = [
    setUp,
    'proofloop() { for last; do :; done; printf "%s\\n" "$last" >> "$BOX/words"; }',
    ...lines.map((line) => `proofloop ${line}\t`),
    "exit",
  ];
  project.write({ "../box/words": "" });
  let screen = "";
  const terminal = {
    data(tty, bytes) {
      // A line is typed only at a prompt, since the terminal itself would take a Tab that came earlier.
      screen += Buffer.from(bytes);
      if (!/ready> /.test(screen)) return;
      screen = "";
      if (keys.length > 0) tty.write(`${keys.shift()}\r`);
    },
  };
  await Bun.spawn(shell, { cwd: project.dir, env: { ...project.env, TERM: "xterm", PS1: "ready> " }, terminal }).exited;
  return project.read("../box/words").trimEnd().split("\n");
}

/** Asks a shell that can be asked. It prints a line for each, with the candidates or else the word as it was. */
async function ask(project, lines, shell, script) {
  project.write({ "../box/lines": `${lines.join("\n")}\n` });
  const output = await Bun.spawn([...shell, script], { cwd: project.dir, env: project.env }).stdout.text();
  return lines.map((line, index) => output.split("\n")[index] || line.split(" ").at(-1));
}

const ZSH = ["zsh", "-f"];
const SHELLS = {
  bash: (project, lines) => pressTab(project, lines, ["bash", "--norc"], 'eval "$("$PROOFLOOP" completions bash)"'),
  zsh: (project, lines) =>
    pressTab(project, lines, ZSH, 'autoload compinit; compinit -u; eval "$("$PROOFLOOP" completions zsh)"'),
  "zsh from $fpath": (project, lines) =>
    pressTab(
      project,
      lines,
      ZSH,
      '"$PROOFLOOP" completions zsh > $BOX/_proofloop; fpath+=$BOX; autoload compinit; compinit -u',
    ),
  fish: (project, lines) =>
    ask(
      project,
      lines,
      ["fish", "-c"],
      `$PROOFLOOP completions fish | source
      for line in (cat $BOX/lines)
        set -l word (string split ' ' -- $line)[-1]
        # fish also offers loose matches.
        echo (complete -C "proofloop $line" | cut -f1 | string match -- "$word*") ''
      end | string trim`,
    ),
  pwsh: (project, lines) =>
    ask(
      project,
      lines,
      ["pwsh", "-NoProfile", "-Command"],
      `& $env:PROOFLOOP completions powershell | Out-String | Invoke-Expression
      foreach ($line in Get-Content $env:BOX/lines) {
        $found = try { (TabExpansion2 "proofloop $line" "proofloop $line".Length).CompletionMatches } catch {}
        "$($found.CompletionText)" -replace "'|\\./"
      }`,
    ),
};

describe.concurrent("completions", () => {
  for (const [shell, complete] of Object.entries(SHELLS)) {
    test.if(installed(shell.split(" ")[0]))(`${shell} completes commands, flags, values and files`, async () => {
      const env = { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
      using project = new Project({ ...FILES, "../box/acme-check": "#!/bin/sh\n" }, { git: false, env });
      project.env.PATH = `${project.box}:${project.env.PATH}`;
      const lines = CASES.map(([line]) => line);
      const words = await complete(project, lines);
      expect(words.map((word, index) => [lines[index], word.replace(/\/$/, "")])).toEqual(CASES);
    });
  }

  test.if(installed("bash"))("every listed command is offered, with exactly its flags", async () => {
    using project = new Project({}, { git: false });
    const listed = COMMANDS.filter(({ summary }) => summary);
    const calls = listed.flatMap(({ name }) => [`offered ${name}`, `offered ${name} -`]);
    project.write({
      script: `eval "$("$PROOFLOOP" completions bash)"
offered() { COMP_WORDS=(proofloop "$@"); COMP_CWORD=$#; _proofloop; echo "\${COMPREPLY[*]}"; }
${calls.join("\n")}`,
    });
    const lines = project.sh("bash script").split("\n");
    for (const { name, load } of listed) {
      const flags = [...Object.keys((await load()).command.flags), "help"].map(flagName);
      expect(lines.shift().split(" ")).toContain(name.split(" ").at(-1));
      expect(lines.shift().split(" ")).toEqual(flags);
    }
  });

  test("an unknown shell is refused with the known ones", async () => {
    using project = new Project({}, { git: false });
    const { code, stderr } = await project.proofloop("completions", "zhs");
    expect([code, stderr]).toEqual([2, expect.stringContaining("Choose from: bash, zsh, fish, powershell.")]);
  });
});
