// Runs a loop on a real npm, pytest, Go and Cargo project in each sandbox, from an empty home folder.
// Usage: node scripts/try-sandbox.mjs [BINARY [PATTERN]]. Run it as root and as an ordinary user. A missing tool is skipped.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const binary = path.resolve(process.argv[2] ?? "dist/proofloop");
const wanted = new RegExp(process.argv[3] ?? "");

/** Each has WRONG in `source`, and a test that uses a temporary file. */
const PROJECTS = {
  npm: {
    check: "npm test",
    source: ["answer.js", "exports.answer = WRONG;\n"],
    files: {
      "package.json": '{ "name": "a", "scripts": { "test": "node --test" } }',
      "answer.test.js": `require("node:test")("answer", () => {
  require("fs").mkdtempSync(require("os").tmpdir() + "/a");
  require("net").createServer().listen(0, "127.0.0.1").unref();
  require("assert").equal(require("./answer.js").answer, 42);
});\n`,
    },
  },
  pytest: {
    check: "pytest",
    source: ["answer.py", "ANSWER = WRONG\n"],
    files: {
      "test_answer.py":
        "import multiprocessing\nfrom answer import ANSWER\n\ndef test_answer(tmp_path):\n    multiprocessing.Lock()\n    assert ANSWER == 42\n",
    },
  },
  go: {
    check: "go test ./...",
    source: ["answer.go", "package a\n\nconst Answer = WRONG\n"],
    files: {
      "go.mod": "module a\n\ngo 1.21\n",
      "answer_test.go":
        'package a\n\nimport "testing"\n\nfunc TestAnswer(t *testing.T) {\n\tt.TempDir()\n\tif Answer != 42 {\n\t\tt.Fatal(Answer)\n\t}\n}\n',
    },
  },
  cargo: {
    check: "cargo test --offline",
    source: ["src/lib.rs", "pub const ANSWER: u8 = WRONG;\n"],
    files: {
      ".gitignore": "target\nCargo.lock\n",
      "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n',
      "tests/answer.rs": "#[test]\nfn answer() {\n    assert_eq!(a::ANSWER, 42);\n}\n",
    },
  },
};

const PASS = JSON.stringify({ verdict: "pass", evidence: [{ action: "ran", observed: "green" }], findings: [] });

function attempt({ check, source: [file, text], files }, sandbox, root) {
  const [home, broken] = [path.join(root, "home"), path.join(root, "broken")];
  const cwd = path.join(home, "code/project");
  const settings = {
    criteria: [{ id: "tests", claim: "The tests pass.", check }],
    maker: { agent: "command", command: ["sh", "-c", `sed -i s/41/42/ ${file} && ${check}`] },
    checker: { agent: "command", command: ["sh", "-c", `${check} >&2 && echo '${PASS}'`] },
    workspace: { sandbox: sandbox === "strict" ? "strict" : "auto" },
    budget: { iterations: 1 },
  };
  const all = {
    ...files,
    [file]: text.replace("WRONG", "41"),
    "loop-contract.md": `---\n${JSON.stringify(settings)}\n---\nThe answer is right.\n`,
    "../../.gitconfig": "[user]\nname = Test\nemail = test@example.com\n",
    [path.join(broken, "bwrap")]: "#!/bin/sh\nexit 1\n",
  };
  for (const [name, content] of Object.entries(all)) {
    fs.mkdirSync(path.dirname(path.resolve(cwd, name)), { recursive: true });
    fs.writeFileSync(path.resolve(cwd, name), content, { mode: content.startsWith("#!") ? 0o755 : 0o644 });
  }
  const env = {
    HOME: home,
    PATH: `${sandbox === "landlock" ? `${broken}:` : ""}${process.env.PATH}`,
    RUSTUP_HOME: process.env.RUSTUP_HOME ?? path.join(os.homedir(), ".rustup"),
    PYENV_ROOT: process.env.PYENV_ROOT,
  };
  const script = 'git init -q && git add -A && git commit -qm start && "$0" run --json';
  const { stdout, stderr } = spawnSync("sh", ["-c", script, binary], { cwd, env, encoding: "utf8" });
  const events = stdout.split("\n").flatMap((line) => (line ? JSON.parse(line) : []));
  const [by, { reason }] = [events[0]?.workspace?.sandbox?.by, events.at(-1) ?? {}];
  const said = events.findLast(({ excerpt }) => excerpt)?.excerpt ?? stderr;
  return reason === "goal-met" && by === (sandbox === "landlock" ? sandbox : "bubblewrap")
    ? ""
    : `${reason} by ${by}\n${said}`;
}

for (const [tool, project] of Object.entries(PROJECTS)) {
  if (spawnSync(tool, ["--help"]).error) console.log(`${tool}: skipped`);
  else
    for (const sandbox of ["bubblewrap", "landlock", "strict"].filter((name) => wanted.test(`${tool} ${name}`))) {
      const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "proofloop-sandbox-")));
      const fault = attempt(project, sandbox, root);
      console.log(`${tool} under ${sandbox}: ${fault || "goal-met"}`);
      if (fault) process.exitCode = 1;
      fs.rmSync(root, { recursive: true, force: true });
    }
}
