// From a spec and a bare `git init` to a project that a fresh clone can test, with the real tools of three languages.
// The agents are scripted. It installs packages, so it is no part of CI: node scripts/try-empty-projects.mjs [LANGUAGE]
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const BINARY = path.resolve("dist/proofloop");
const vitest = (call, value) =>
  `import { expect, test } from "vitest";\nimport { slug } from "../src/slug.ts";\n\ntest("${value}", () => expect(slug("${call}")).toBe("${value}"));\n`;
const pytest = (name, call, value) =>
  `from slug import slug\n\n\ndef test_${name}():\n    assert slug("${call}") == "${value}"\n`;
const goTest = (name, call, value) =>
  `package slug\n\nimport "testing"\n\nfunc Test${name}(t *testing.T) {\n\tif got := Slug("${call}"); got != "${value}" {\n\t\tt.Fatal(got)\n\t}\n}\n`;

const LANGUAGES = {
  typescript: {
    files: {
      "package.json":
        '{ "type": "module", "scripts": { "test": "vitest run" }, "devDependencies": { "vitest": "^3" } }\n',
      ".gitignore": "node_modules\n",
      "test/slug.test.ts": vitest("Hello World", "hello-world"),
    },
    prepare: ["npm install --silent", "package-lock.json"],
    hidden: { "test/more.test.ts": vitest("A B C", "a-b-c") },
    source: {
      "src/slug.ts": 'export const slug = (text: string): string => text.toLowerCase().replaceAll(" ", "-");\n',
    },
    inClone: "npm ci --silent && npm test",
  },
  python: {
    files: {
      "pyproject.toml": '[project]\nname = "slug"\nversion = "0.1"\n\n[tool.pytest.ini_options]\npythonpath = ["."]\n',
      "tests/test_slug.py": pytest("words", "Hello World", "hello-world"),
    },
    hidden: { "tests/test_more.py": pytest("letters", "A B C", "a-b-c") },
    source: { "slug.py": 'def slug(text):\n    return text.lower().replace(" ", "-")\n' },
    inClone: "pytest",
  },
  go: {
    files: {
      "go.mod": "module example.com/slug\n\ngo 1.21\n",
      "slug_test.go": goTest("Words", "Hello World", "hello-world"),
    },
    hidden: { "more_test.go": goTest("Letters", "A B C", "a-b-c") },
    source: {
      "slug.go":
        'package slug\n\nimport "strings"\n\nfunc Slug(text string) string {\n\treturn strings.ReplaceAll(strings.ToLower(text), " ", "-")\n}\n',
    },
    inClone: "go test ./...",
  },
};

function write(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
}

function tryOut({ files, prepare: [command = "true", ...made] = [], hidden, source, inClone }) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "proofloop-empty-"));
  const criterion = {
    id: "slug",
    claim: "slug joins words.",
    files: [...Object.keys(files), ...made],
    hidden: Object.keys(hidden),
  };
  const verdict = { verdict: "pass", evidence: [{ action: "read", observed: "the change" }] };
  write(path.join(root, "planner"), { ...files, ...hidden });
  write(path.join(root, "maker"), source);
  write(root, {
    "project/SPEC.md": "# Slugs\n\nA function turns a title into lower-case words, joined by hyphens.\n",
    agent: `#!/bin/sh -e
cat > /dev/null
case $PROOFLOOP_ROLE in
  planner) cp -R '${root}/planner/.' .; ${command}; echo '${JSON.stringify({ plan: { criteria: [criterion] } })}';;
  maker) cp -R '${root}/maker/.' .;;
  *) echo '${JSON.stringify(verdict)}';;
esac
`,
  });
  const script = `git init -q; git config user.name Test; git config user.email test@example.com
    trap '"${BINARY}" folders --remove > /dev/null' EXIT
    "${BINARY}" run --spec SPEC.md --maker '${root}/agent'
    "${BINARY}" merge; git status --short; git clone -q . ../clone; (cd ../clone; ls ${Object.keys(hidden)}; ${inClone})`;
  const { status } = spawnSync("sh", ["-ec", script], { cwd: path.join(root, "project"), stdio: "inherit" });
  fs.rmSync(root, { recursive: true, force: true });
  return status === 0;
}

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(LANGUAGES)) {
  const passed = tryOut(LANGUAGES[name]);
  console.log(`\n${name}: ${passed ? "ok" : "FAILED"}\n`);
  if (!passed) process.exitCode = 1;
}
