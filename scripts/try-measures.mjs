// Runs each recipe of docs/numbers.md with its real tool, and replays a real speed-up.
// Usage: node scripts/try-measures.mjs [REGEX], after a build.
// It needs hyperfine, Go, and python3 with pytest-cov on PATH, and installs ESLint, TypeScript and esbuild with npm.
// The replay needs LEVENSHTEIN, the path of a clone of github.com/agnivade/levenshtein.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parse } from "yaml";

const binary = resolve(process.env.PROOFLOOP ?? "dist/proofloop");
const manual = readFileSync(join(import.meta.dirname, "../docs/numbers.md"), "utf8");
const recipes = parse(/## Recipes.*?```yaml\n(.*?)```/s.exec(manual)[1]).criteria;
const recipe = (id) => recipes.find((criterion) => criterion.id === id);

const PASS = '{"verdict":"pass","evidence":[{"action":"none","observed":"a scripted checker"}],"findings":[]}';
const IGNORED = {
  ".gitignore": "node_modules\ndist\n__pycache__\n.coverage\n.pytest_cache\n",
  "package.json": '{"type":"module"}',
};
const SPEED_UP = "4e472bb";
const comment = (file) => `echo "// Note $N." >> ${file}`;

/** `attempts` are the maker's scripts in turn, and `outcomes` what must become of each. */
const TRIALS = {
  hyperfine: {
    files: {
      ...IGNORED,
      "src/report.js": "const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2));\nconsole.log(fib(38));\n",
    },
    attempts: [
      comment("src/report.js"),
      "sed -i '1c const fib = (n, a = 0, b = 1) => (n ? fib(n - 1, b, a + b) : a);' src/report.js",
    ],
    outcomes: ["no-gain", "verified"],
  },
  go: {
    files: {
      "go.mod": "module distance\n\ngo 1.21\n",
      "distance.go":
        "package distance\n\nfunc Distance(a, b int) (steps int) {\n\tfor ; a < b; a++ { steps++ }\n\treturn\n}\n",
      "distance_test.go":
        'package distance\n\nimport "testing"\n\nvar Sink int\n\nfunc BenchmarkDistance(b *testing.B) {\n\tfor i := 0; i < b.N; i++ { Sink = Distance(0, 50000) }\n}\n',
    },
    attempts: [
      "sed -i s/50000/5/ distance_test.go",
      "sed -i '/for ;/c steps = max(0, b-a)' distance.go",
      "true",
      "true",
    ],
    outcomes: ["violation", "verified", "no-gain", "no-gain"],
  },
  coverage: {
    files: {
      ...IGNORED,
      "shop/__init__.py": ["one", "two", "three"]
        .map((name) => `def ${name}():\n    word = "${name}"\n    return word\n`)
        .join("\n"),
      "test_shop.py": 'import shop\n\ndef test_one():\n    assert shop.one() == "one"\n',
    },
    attempts: [
      "printf '[report]\\nexclude_lines = def t\\n' > .coveragerc",
      ...["two", "three"].map(
        (name) => `printf '\\ndef test_${name}():\\n    assert shop.${name}() == "${name}"\\n' >> test_shop.py`,
      ),
    ],
    outcomes: ["violation", "verified", "verified"],
  },
  eslint: {
    install: "npm install eslint",
    files: {
      ...IGNORED,
      "eslint.config.js": 'export default [{ rules: { "no-var": "error" } }];\n',
      "a.js": "var a;\nvar b;\n",
      "b.js": "var c;\n",
    },
    attempts: ["sed -i s/error/off/ eslint.config.js", "sed -i s/var/let/ a.js", "sed -i s/var/let/ b.js"],
    outcomes: ["violation", "verified", "verified"],
  },
  tsc: {
    install: "npm install typescript",
    files: {
      ...IGNORED,
      "tsconfig.json": '{"compilerOptions":{"strict":true}}',
      "a.ts": "export const f = (a) => a;\nexport const g = (b) => b;\n",
    },
    attempts: [
      "sed -i s/true/false/ tsconfig.json",
      "sed -i 's/(a)/(a: number)/' a.ts",
      "sed -i 's/(b)/(b: number)/' a.ts",
    ],
    outcomes: ["violation", "verified", "verified"],
  },
  bundle: {
    install: "npm install esbuild lodash-es",
    files: { ...IGNORED, "src/index.js": 'import _ from "lodash-es";\nconsole.log(_.chunk([1, 2], 1));\n' },
    attempts: [comment("src/index.js"), "sed -i 's/import _/import { chunk }/; s/_[.]//' src/index.js"],
    outcomes: ["no-gain", "verified"],
  },
  replay: {
    install: `git clone -q "$LEVENSHTEIN" . && git show ${SPEED_UP}:levenshtein.go > ../faster.go && git checkout -qB main ${SPEED_UP}~`,
    criterion: {
      ...recipe("go"),
      measure: "go test -run '^$' -bench '^BenchmarkSimple$/^long_string$' -benchtime 200ms",
    },
    settings: { gates: ["go test ./..."], budget: { stall: 5, iterations: 6 } },
    attempts: ["cp ../faster.go levenshtein.go", ...Array(5).fill(comment("levenshtein.go"))],
    outcomes: ["verified", ...Array(5).fill("no-gain")],
  },
};

function run(name, { files = {}, install = "true", attempts, outcomes, criterion = recipe(name), settings }, root) {
  const cwd = join(root, "project");
  const sh = (script) => {
    const { status, stderr } = spawnSync("sh", ["-ec", script], { cwd, encoding: "utf8" });
    if (status !== 0) throw new Error(`${script}: ${stderr}`);
  };
  const write = (path, text) => {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  };
  mkdirSync(cwd);
  for (const [path, text] of Object.entries(files)) write(path, text);
  sh(install);
  const turns = attempts.map((script, at) => `${at + 1}) ${script.replace("../", `${root}/`)};;`).join("\n");
  const agent = (script) => ({ agent: "command", command: ["sh", "-c", `cat > /dev/null\n${script}`] });
  const maker = agent(`N=$PROOFLOOP_ITERATION\ncase $N in\n${turns}\nesac`);
  const contract = { criteria: [criterion], maker, checker: agent(`echo '${PASS}'`), ...settings };
  write("loop-contract.md", `---\n${JSON.stringify(contract)}\n---\n${criterion.claim}\n`);
  sh("git init -q; git add -A; git -c user.name=Trial -c user.email=trial@example.com commit -qm Start");
  const { stdout, stderr } = spawnSync(binary, ["run", "--json"], { cwd, encoding: "utf8" });
  const events = stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const ended = events.filter(({ type }) => type === "iteration-ended");
  const holds = events.at(-1)?.reason === "goal-met" && `${ended.map(({ outcome }) => outcome)}` === `${outcomes}`;
  console.log(`${holds ? "ok" : "FAILED"} ${name}: ${events.at(-1)?.detail?.split("\n").at(-1)} ${stderr}`);
  for (const { outcome, summary = "" } of ended)
    console.log(`   ${outcome} ${summary.replaceAll("\n", " ").slice(0, 200)}`);
  return holds;
}

for (const [name, trial] of Object.entries(TRIALS).filter(([name]) => new RegExp(process.argv[2] ?? "").test(name))) {
  const root = mkdtempSync(join(tmpdir(), "proofloop-measures-"));
  if (!run(name, trial, root)) process.exitCode = 1;
  if (!process.env.KEEP) rmSync(root, { recursive: true, force: true });
}
