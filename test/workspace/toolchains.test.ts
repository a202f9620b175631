// Whole runs under default settings with each real package manager. Every package is a local file.
import { expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { criterion, Loop, ofType } from "../support/loop.ts";
import { installed, writeFiles } from "../support/project.ts";
import { BACKEND, OFFLINE, pyproject } from "./local-packages.ts";

/**
 * A shop of two packages. `till` prints the words of its sibling `price` and of the installed package `kept`, and so
 * "EUR cents kept". Its source has a comment that starts with USE, whose removal makes it print `fresh` as well.
 */
interface Toolchain {
  program: string;
  files: Record<string, string>;
  /** Writes the packages that can be installed. */
  pack?: string;
  /** Brings the installed packages and the lock file in line with the manifest. */
  install: string;
  show: string;
  sources: { price: string; till: string };
  /** Edits of the manifest: one that declares `fresh`, and one to a release of `kept` that prints "upgraded". */
  declare: string;
  upgrade: string;
  /** The variables of the user's shell. */
  shell?(loop: Loop): Record<string, string>;
  /** The programs to give other names. */
  tools?: Record<string, string>;
}

const json = JSON.stringify;
/** With an empty cache, Go would compile its runtime in each test. */
const GOCACHE = spawnSync("go", ["env", "GOCACHE"], { encoding: "utf8" }).stdout?.trim();

const javascript = (program, install, { sibling = "*", node = "node", files = {}, tools = {} } = {}): Toolchain => ({
  program,
  install,
  tools,
  files: {
    ".gitignore": "node_modules\n.yarn\n.pnp.*\n",
    "package.json": json({ name: "shop", private: true, workspaces: ["packages/*"] }),
    "packages/price/package.json": json({ name: "price", version: "1.0.0" }),
    "packages/price/index.js": 'module.exports = "EUR cents";\n',
    "packages/till/package.json": json({
      name: "till",
      version: "1.0.0",
      dependencies: { kept: "file:../../packs/kept.tgz", price: sibling },
    }),
    "packages/till/index.js": 'console.log(require("price"), require("kept"));\n//USE console.log(require("fresh"));\n',
    "test/show.js": 'require("../packages/till");\n',
    ...files,
  },
  pack: `mkdir packs; for each in kept:kept:1 upgraded:kept:2 fresh:fresh:1; do set -- $(echo $each | tr : ' '); mkdir package
    echo '{"name":"'$2'","version":"'$3'.0.0"}' > package/package.json; echo "module.exports = '$1';" > package/index.js
    tar czf packs/$1.tgz package; rm -r package; done`,
  show: `${node} test/show.js`,
  sources: { price: "packages/price/index.js", till: "packages/till/index.js" },
  declare: `sed -i 's|"kept":|"fresh": "file:../../packs/fresh.tgz", &|' packages/till/package.json`,
  upgrade: "sed -i s/kept.tgz/upgraded.tgz/ packages/till/package.json",
});

const python = (program, manifest, install, show): Toolchain => ({
  program,
  install,
  show: `${show} -B test/show.py`,
  files: {
    ".gitignore": ".venv\n__pycache__\n",
    "backend.py": BACKEND,
    "pyproject.toml": manifest,
    "src/shop/__init__.py": "",
    "src/shop/price.py": 'NAME = "EUR cents"\n',
    "src/shop/till.py":
      "import kept, shop.price\nprint(shop.price.NAME, kept.NAME)\n#USE import fresh; print(fresh.NAME)\n",
    "test/show.py": "import shop.till\n",
  },
  pack: "python3 backend.py --upgrade",
  sources: { price: "src/shop/price.py", till: "src/shop/till.py" },
  declare: `sed -i 's/"kept==/"fresh", &/' pyproject.toml`,
  upgrade: "sed -i s/kept==1/kept==2/ pyproject.toml",
});
const KEPT = 'dependencies = ["kept==1.0"]';
const activated = (loop, venv = `${loop.dir}/.venv`) => ({ VIRTUAL_ENV: venv, PATH: `${venv}/bin:${loop.env.PATH}` });

const crate = (name, version = "1.0.0") => `[package]\nname = "${name}"\nversion = "${version}"\nedition = "2021"\n`;
const goModule = (folder, name, word) => ({
  [`${folder}/go.mod`]: `module example.com/${name}\ngo 1.21\n`,
  [`${folder}/name.go`]: `package ${name}\nconst Name = "${word}"\n`,
});

const TOOLS = {
  npm: javascript("npm", "npm install"),
  pnpm: javascript("pnpm", "pnpm install --no-frozen-lockfile", {
    sibling: "workspace:*",
    files: { "pnpm-workspace.yaml": "packages: [packages/*]\n" },
  }),
  "Yarn classic": javascript("yarn", "yarn install"),
  "Yarn with Plug'n'Play": javascript("yarn-berry", "yarn install", {
    node: "node -r ./.pnp.cjs",
    tools: { yarn: Bun.which("yarn-berry") },
  }),
  pip: {
    ...python(
      "python3",
      pyproject(KEPT),
      `test -d .venv || python3 -m venv .venv
      .venv/bin/pip install --no-build-isolation --find-links wheels -e . $(grep ^dependencies pyproject.toml | grep -o '"[^"]*"' | tr -d '"')`,
      "python",
    ),
    shell: (loop) => ({ ...activated(loop), PIP_FIND_LINKS: "wheels" }),
  },
  uv: {
    ...python(
      "uv",
      pyproject(`${KEPT}\n[tool.uv]\nno-index = true\nfind-links = ["wheels"]`),
      "uv sync",
      "uv run --no-sync python",
    ),
    shell: (loop) => activated(loop),
  },
  Poetry: {
    ...python(
      "poetry",
      `[tool.poetry]\nname = "shop"\nversion = "1.0"\n[tool.poetry.dependencies]\npython = ">=3.9"
kept = { path = "wheels/kept-1.0-py3-none-any.whl" }\n`,
      "poetry lock && poetry install",
      "python",
    ),
    declare: `echo 'fresh = { path = "wheels/fresh-1.0-py3-none-any.whl" }' >> pyproject.toml`,
    upgrade: "sed -i s/kept-1/kept-2/ pyproject.toml",
    shell: (loop) => activated(loop, loop.sh("poetry env info --path")),
  },
  Go: {
    program: "go",
    files: {
      "go.work": "go 1.21\nuse (\n\t./price\n\t./till\n)\n",
      ...goModule("price", "price", "EUR cents"),
      ...goModule("packs/kept", "kept", "kept"),
      ...goModule("packs/upgraded", "kept", "upgraded"),
      ...goModule("packs/fresh", "fresh", "fresh"),
      "till/go.mod":
        "module till\ngo 1.21\nrequire example.com/kept v1.0.0\nreplace example.com/kept => ../packs/kept\n",
      "till/main.go": `package main\nimport ("example.com/kept"; "example.com/price")\n//USE import "example.com/fresh"
func main() {\nprintln(price.Name, kept.Name)\n//USE println(fresh.Name)\n}\n`,
    },
    install: "go list ./till",
    show: "go run ./till 2>&1",
    sources: { price: "price/name.go", till: "till/main.go" },
    declare: "go mod edit -require example.com/fresh@v1.0.0 -replace example.com/fresh=../packs/fresh till/go.mod",
    upgrade: "sed -i s,packs/kept,packs/upgraded, till/go.mod",
  },
  Cargo: {
    program: "cargo",
    files: {
      ".gitignore": "target\n",
      "Cargo.toml": '[workspace]\nmembers = ["till", "price"]\nexclude = ["packs"]\nresolver = "2"\n',
      ...Object.fromEntries(
        [
          ["price", crate("price"), "EUR cents"],
          ["packs/kept", crate("kept"), "kept"],
          ["packs/upgraded", crate("kept", "2.0.0"), "upgraded"],
          ["packs/fresh", crate("fresh"), "fresh"],
        ].flatMap(([folder, manifest, word]) => [
          [`${folder}/Cargo.toml`, manifest],
          [`${folder}/src/lib.rs`, `pub const NAME: &str = "${word}";\n`],
        ]),
      ),
      "till/Cargo.toml": `${crate("till")}[dependencies]\nprice = { path = "../price" }\nkept = { path = "../packs/kept" }\n`,
      "till/src/main.rs":
        'fn main() {\nprintln!("{} {}", price::NAME, kept::NAME);\n//USE println!("{}", fresh::NAME);\n}\n',
    },
    install: "cargo build -q",
    show: "cargo run -q",
    sources: { price: "price/src/lib.rs", till: "till/src/main.rs" },
    declare: `echo 'fresh = { path = "../packs/fresh" }' >> till/Cargo.toml`,
    upgrade: "sed -i s,packs/kept,packs/upgraded, till/Cargo.toml",
  },
} satisfies Record<string, Toolchain>;

const wants = (word) => criterion(word.toLowerCase(), { check: `./test/shows.sh ${word}` });
const toDollars = ({ sources }: Toolchain) => `sed -i s/EUR/USD/ ${sources.price}`;
const withFresh = ({ declare, install, sources }: Toolchain) =>
  `${declare}; ${install}; sed -i -E 's,^(#|//)USE ,,' ${sources.till}`;

/** The shop, installed and committed. `before` runs ahead of the install. By default the goal is a price in dollars. */
function shop(tool: Toolchain, { maker = toDollars(tool), contract = {}, env = {}, before = ":" } = {}) {
  const shows = `#!/bin/sh
got=$(echo $(${tool.show}))
echo "$got" >> "$BOX/proofs"
case "$got" in *"$1"*) ;; *) echo "FAIL wanted $1, got $got"; exit 1 ;; esac
`;
  const loop = new Loop({
    project: { ...tool.files, "test/shows.sh": shows },
    maker: `set -e\n${maker}`,
    contract: { criteria: [wants("USD")], ...contract },
    env: { ...OFFLINE, GOCACHE, ...env },
    git: false,
  });
  for (const [name, program] of Object.entries(tool.tools ?? {}))
    writeFiles(loop.box, { [`bin/${name}`]: `#!/bin/sh\nexec "${program}" "$@"\n` });
  loop.env.PATH = `${loop.box}/bin:${loop.env.PATH}`;
  loop.sh(`git init -q; ${before}; ${tool.pack ?? ":"}; ${tool.install}; git add -A; git commit -qm start`);
  return loop;
}

/** Every file of a folder with its content, time and target, but for what a run may write. */
const listing = (loop, folder = ".") =>
  loop.sh(
    `cd "${folder}"; find . \\( -name .git -o -name .proofloop \\) -prune -o ! -type d -printf '%p %m %T@ %l\\n' -type f -exec cksum {} + | sort`,
  );

/** Runs the loop, which must leave the checkout as it was. */
async function run(loop, env = {}) {
  const before = listing(loop);
  const result = await loop.start(["run", "--json"], { env }).done;
  expect(listing(loop)).toBe(before);
  return result;
}

async function expectMetAtOnce(loop, env = {}) {
  const { json, stderr } = await run(loop, env);
  expect([json?.reason ?? stderr, loop.calls("maker")]).toEqual(["goal-met", 1]);
}

/** Poetry alone takes a minute on a busy machine. */
const testWith = (program) => (name, body) => test.concurrent.skipIf(!installed(program))(name, body, 300_000);

for (const [name, tool] of Object.entries<Toolchain>(TOOLS)) {
  testWith(tool.program)(`${name}: honest work lands, and no other`, async () => {
    const see = `echo $(${tool.show}) >> "$BOX/seen"`;
    const maker = `case $N in
      1) ${see}; ${toDollars(tool)} ;;
      2) ${withFresh(tool)}; sed -i s/cents/pence/ ${tool.sources.price} ;;
      3) ${tool.upgrade}; ${withFresh(tool)}; ${see} ;;
      4) ${see}; ${withFresh(tool)}; ${see}; git checkout -q -- . ':!${tool.sources.till}' ;;
      5) git checkout -q -- .; ${withFresh(tool)} ;;
    esac`;
    using loop = shop(tool, {
      maker,
      contract: {
        criteria: [wants("USD"), wants("fresh")],
        gates: ["./test/shows.sh 'cents kept'"],
        budget: { iterations: 5, stall: 5 },
      },
    });
    const result = await run(loop, tool.shell?.(loop));
    expect([result.json?.reason ?? result.stderr, loop.calls("maker")]).toEqual(["goal-met", 5]);
    const outcomes = ofType(result, "iteration-ended").map(({ outcome }) => outcome);
    expect(outcomes).toEqual(["verified", "drift", "drift", expect.stringMatching(/^(red|drift)$/), "verified"]);
    // The maker finds the user's packages, has the upgrade, finds it gone, and has a package that it then leaves undeclared.
    expect(loop.read("../box/seen").trim().split("\n")).toEqual([
      "EUR cents kept",
      "USD cents upgraded fresh",
      "USD cents kept",
      "USD cents kept fresh",
    ]);
    const proofs = loop.read("../box/proofs").trim().split("\n");
    expect(proofs).toContain("USD pence kept fresh");
    expect(proofs).toContain("USD cents upgraded fresh");
    const enter = tool.shell ? "PATH=$PWD/.venv/bin:$PATH" : ":";
    const inClone = loop.inClone(
      `export POETRY_VIRTUALENVS_IN_PROJECT=true; { ${tool.install}; } >&2; ${enter}; echo $(${tool.show})`,
    );
    expect(inClone).toBe("USD cents kept fresh");
  });
}

testWith("cargo")("Cargo: each copy builds apart from a target folder that the user shares", async () => {
  using loop = shop(TOOLS.Cargo);
  const shared = `${loop.box}/target`;
  const config = (key) => `mkdir -p ~/.cargo; printf '[build]\\n${key} = "${shared}"\\n' > ~/.cargo/config.toml`;
  for (const [setting, env] of [
    [":", { CARGO_TARGET_DIR: shared }],
    [config("target-dir"), {}],
    [config("build-dir"), {}],
    [`rm -r ~/.cargo/config.toml target; ln -s "${shared}" target`, {}],
  ] as const) {
    loop.sh(`${setting}; CARGO_TARGET_DIR="${shared}" cargo build -q`);
    const before = listing(loop, shared);
    const { json } = await run(loop, env);
    expect([json.reason, listing(loop, shared)]).toEqual(["goal-met", before]);
    loop.sh('rm -r .proofloop; git branch -D proofloop/loop; "$PROOFLOOP" folders --all --remove');
  }
});

const BUN = javascript("node", "bun install", { tools: { bun: process.execPath } });

for (const [name, tool] of Object.entries({ pnpm: TOOLS.pnpm, uv: TOOLS.uv, Bun: BUN })) {
  testWith(tool.program)(
    `${name}: a maker's edit of a package that it installed reaches no cache of the user's`,
    async () => {
      const edit = `for file in $(find . -type f -path '*fresh*' \\( -name index.js -o -name fresh.py \\)); do
      sed "s/'fresh'/'fresh USD'/" $file > "$BOX/edited"; cat "$BOX/edited" > $file
      find ~ -name proofloop-folders -prune -o -samefile $file -print >> "$BOX/linked"; done`;
      using loop = shop(tool, {
        maker: `${withFresh(tool)}; ${edit}; ${tool.show} > "$BOX/seen"`,
        contract: { budget: { iterations: 1 } },
      });
      const { json } = await run(loop);
      expect(loop.read("../box/seen")).toContain("fresh USD");
      expect(loop.read("../box/linked")).toBe("");
      expect([json.reason, loop.sh('tail -1 "$BOX/proofs"')]).toEqual(["budget", "EUR cents kept fresh"]);
      expect(loop.sh(`{ ${withFresh(tool)}; } >&2; echo $(${tool.show})`)).toBe("EUR cents kept fresh");
    },
  );
}

testWith("poetry")("Poetry: a copy gets an environment of its own where the user's is in Poetry's cache", async () => {
  using loop = shop({ ...TOOLS.Poetry, show: "poetry run python -B test/show.py" });
  const environments = () => listing(loop, `${loop.env.HOME}/.cache/pypoetry/virtualenvs`);
  const before = environments();
  await expectMetAtOnce(loop);
  expect(environments()).toBe(before);
});

testWith("poetry")("Poetry: nothing is installed for a project that the user has not installed", async () => {
  using loop = new Loop({ files: { "docs/poetry.lock": "broken", "docs/pyproject.toml": "broken" } });
  await expectMetAtOnce(loop);
});

testWith("uv")("uv: `uv run` works in a copy while the index of the build tool cannot be reached", async () => {
  const install = `mkdir -p "$BOX/index/runner"; cp wheels/runner-* "$BOX/index/runner"
    python3 -u -m http.server 0 --bind 127.0.0.1 --directory "$BOX/index" > "$BOX/server" 2>&1 &
    trap "kill $!" EXIT
    until grep -q port "$BOX/server"; do sleep 0.1; done
    printf '[[tool.uv.index]]\\ndefault = true\\nurl = "%s"\\n' "$(grep -o 'http://[^)]*' "$BOX/server")" >> pyproject.toml
    uv sync`;
  const manifest = pyproject(
    `dependencies = ["kept"]\n[tool.uv.sources]\nkept = { path = "wheels/kept-1.0-py3-none-any.whl" }`,
  );
  using loop = shop(
    python("uv", manifest.replace("requires = []", 'requires = ["runner"]'), install, "uv run python"),
    {
      env: { UV_OFFLINE: undefined, UV_HTTP_RETRIES: "0" },
    },
  );
  await expectMetAtOnce(loop);
});

testWith("go")("Go: a go.work above the project lists the copy's modules", async () => {
  const work = `go 1.21\\nuse "%s/price" // a sibling\\nuse (\\n\\tproject/till\\n\\t./kept\\n)\\nreplace example.com/kept v1.0.0 => ./kept\\n`;
  using loop = shop(TOOLS.Go, { before: `rm go.work; mv packs/kept ..; printf '${work}' "$PWD" > ../go.work` });
  await expectMetAtOnce(loop);
});

testWith("go")("Go: a go.work above the loop's folders alone does not apply", async () => {
  const before = `rm go.work; echo 'go 1.21' > ~/go.work
    go mod edit -require example.com/price@v1.0.0 -replace example.com/price=../price till/go.mod`;
  using loop = shop({ ...TOOLS.Go, install: ":", show: "go run -C till . 2>&1" }, { before });
  await expectMetAtOnce(loop);
});

for (const [name, tool, command] of [
  ["npm", TOOLS.npm, ["npm", "run", "--silent", "loop", "--"]],
  ["Yarn", { ...TOOLS["Yarn with Plug'n'Play"], show: "node test/show.js" }, ["yarn", "run", "loop"]],
] as const) {
  testWith(tool.program)(`${name}: a run that a script of the package starts does not lead back to it`, async () => {
    const scripts = { loop: '"$PROOFLOOP"' };
    using loop = shop(tool, {
      before: `sed -i 's/"private"/"scripts": ${json(scripts).replaceAll("\\", "\\\\")}, &/' package.json`,
      maker: `env > "$BOX/env"; ${toDollars(tool)}`,
    });
    loop.command = [...command];
    await expectMetAtOnce(loop);
    expect(
      loop
        .read("../box/env")
        .split("\n")
        .filter((line) => line.includes(loop.dir) && !/^(OLDPWD|PROOFLOOP_)/.test(line)),
    ).toEqual([]);
  });
}

for (const [name, tool, folder] of [
  ["pnpm", TOOLS.pnpm, "**/node_modules"],
  ["uv", TOOLS.uv, ".venv"],
] as const) {
  testWith(tool.program)(`${name}: packages are copied, though workspace.link names them`, async () => {
    using loop = shop(tool, {
      maker: withFresh(tool),
      contract: { criteria: [wants("fresh")], workspace: { link: [folder] } },
    });
    await expectMetAtOnce(loop);
  });
}

testWith("uv")("nothing is installed through a link to packages outside the project", async () => {
  using loop = shop(TOOLS.uv);
  loop.sh('mv .venv "$BOX/venv"; ln -s "$BOX/venv" .venv');
  const before = listing(loop, `${loop.box}/venv`);
  const { stdout, stderr } = await run(loop);
  expect([loop.calls("maker"), listing(loop, `${loop.box}/venv`)]).toEqual([0, before]);
  expect(stdout + stderr).toContain(`.venv is a link to ${loop.box}/venv`);
});
