// Each package manager for real, in a copy of an installed project. Every package is a local file.
import { describe, expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { installsFor, isDependencyFile } from "../../src/workspace/installers/installs.ts";
import { installed, Project, writeFiles } from "../support/project.ts";
import { BACKEND, OFFLINE, pyproject } from "./local-packages.ts";

const copy = (from, to) => `cp -a "${from}" "${to}"
  grep -rIlF "${from}" "${to}" --exclude-dir=.git | xargs -r sed -i "s|${from}|${to}|g"
  find "${to}" -lname "${from}/*" | while read -r link; do ln -sfn "$(readlink "$link" | sed "s|${from}|${to}|")" "$link"; done`;

/** A committed project whose packages `install` has installed. `tools` gives programs other names. */
function installedProject(files, install, tools = {}) {
  const project = new Project(files, { git: false, env: OFFLINE });
  for (const [name, program] of Object.entries(tools)) {
    writeFiles(project.box, { [name]: `#!/bin/sh\nexec "${program}" "$@"\n` });
  }
  project.env.PATH = `${project.box}:${project.env.PATH}`;
  project.sh(`git init -q; ${install}; git add -A; git commit -qm start`);
  return project;
}

/**
 * Commits what `change` does in one copy of the project, and installs that commit in another copy, with `env`.
 * Neither a tracked file nor the project itself may change by that.
 */
function installAfter(project, change, env = {}) {
  const [workspace, proof] = ["workspace", "proof"].map((name) => path.join(project.root, name));
  project.sh(`rm -rf "${workspace}" "${proof}"; ${copy(project.dir, workspace)}; ${copy(project.dir, proof)}`);
  project.sh(`cd "${workspace}"; ${change}; git add -A; git commit -qm change`);
  project.sh(`cd "${proof}"; git pull -q "${workspace}"`);
  const run = (script, folder = "", own = {}) =>
    spawnSync("sh", ["-c", script], {
      cwd: path.join(proof, folder),
      env: { ...project.env, ...env, ...own },
      encoding: "utf8",
    });
  const exists = (name) => fs.existsSync(path.join(proof, name));
  const text = (name) => (exists(name) ? fs.readFileSync(path.join(proof, name), "utf8") : undefined);
  const changes = run("git diff --name-only HEAD~")
    .stdout.split("\n")
    .filter(isDependencyFile)
    .map((name) => ({ path: name, before: run(`git show HEAD~:${name}`).stdout || undefined, after: text(name) }));
  const isIgnored = (name) => run(`git check-ignore -q ${name}`).status === 0;
  const listing = () => project.sh("find . ! -type d -printf '%p %s %T@ %l\\n' | sort");
  const before = listing();
  const failure = installsFor(changes, { exists, text, isIgnored })
    .map((install) => run(install.command, install.folder, install.env))
    .filter(({ status }) => status !== 0)
    .map(({ stdout, stderr }) => stdout + stderr)
    .join("");
  expect(listing()).toBe(before);
  expect(run("git status --porcelain").stdout).toBe("");
  const output = (script) => {
    const { stdout, stderr } = run(script);
    return stdout.trim() || stderr;
  };
  return { failure, output };
}

/** Counts the installed files through which an edit would reach the tool's cache. */
const HARD_LINKS = "find . -path '*fresh*' -type f -links +1 | wc -l";

const JS_FILES = {
  ".gitignore": "node_modules\n.yarn\n.pnp.*\n",
  "loads.js": `const from = require("module").createRequire(require("path").resolve(process.argv[2] ?? ".", "x"));
    console.log(["kept", "old", "fresh", "price"].flatMap((name) => { try { return from(name); } catch { return []; } }).join(" "));`,
};
const PACK = `mkdir packs; for name in kept old fresh; do mkdir package
  echo '{"name":"'$name'","version":"1.0.0"}' > package/package.json; echo "module.exports = '$name';" > package/index.js
  tar czf packs/$name.tgz package; rm -r package; done`;
const manifest = (name, packages, { up = "", ...more }: Record<string, unknown> = {}) =>
  JSON.stringify({
    name,
    version: "1.0.0",
    private: true,
    dependencies: Object.fromEntries(packages.map((each) => [each, `file:${up}packs/${each}.tgz`])),
    ...more,
  });
const SWAP = "sed -i 's/old/fresh/g'";
const BERRY = {
  program: "yarn-berry",
  tools: { yarn: Bun.which("yarn-berry") },
  install: "yarn install",
  node: "yarn node",
};

interface JavaScriptTool {
  program: string;
  install: string;
  lock: string;
  refusal: RegExp;
  tools?: object;
  files?: object;
  node?: string;
  sibling?: string;
}

const JAVASCRIPT: Record<string, JavaScriptTool> = {
  npm: { program: "npm", install: "npm install", lock: "package-lock.json", refusal: /in sync/ },
  pnpm: {
    program: "pnpm",
    install: "pnpm install --no-frozen-lockfile",
    lock: "pnpm-lock.yaml",
    refusal: /OUTDATED_LOCKFILE/,
    files: { "pnpm-workspace.yaml": "packages: [packages/*]\n" },
    sibling: "workspace:*",
  },
  "Yarn classic": { program: "yarn", install: "yarn install", lock: "yarn.lock", refusal: /needs to be updated/ },
  "Yarn Berry": { ...BERRY, lock: "yarn.lock", refusal: /would have been modified/ },
  "Yarn Berry with node_modules": {
    ...BERRY,
    lock: "yarn.lock",
    refusal: /would have been modified/,
    files: { ".yarnrc.yml": "nodeLinker: node-modules\n" },
  },
  Bun: {
    program: "node",
    tools: { bun: process.execPath },
    install: "bun install",
    lock: "bun.lock",
    refusal: /is frozen/,
  },
};

for (const [name, tool] of Object.entries(JAVASCRIPT)) {
  const { program, install, lock, refusal, tools, node = "node", sibling = "*" } = tool;
  const projectWith = (files) =>
    installedProject(
      { ...JS_FILES, ...tool.files, "package.json": manifest("shop", ["kept", "old"]), ...files },
      `${PACK}; ${install}`,
      tools,
    );

  describe.skipIf(!installed(program))(name, () => {
    test("installs what the lock file gained, removes what it lost, and refuses one that is out of date", () => {
      using project = projectWith({});
      const { failure, output } = installAfter(project, `${SWAP} package.json; ${install}`);
      expect([failure, output(`${node} loads.js`)]).toEqual(["", "kept fresh"]);
      expect(output(HARD_LINKS)).toBe("0");
      expect(installAfter(project, `${SWAP} package.json`).failure).toMatch(refusal);
    });

    test("follows the manifest where the lock file is ignored", () => {
      using project = projectWith({ ".gitignore": `${JS_FILES[".gitignore"]}${lock}\n` });
      const { failure, output } = installAfter(project, `${SWAP} package.json; ${install}`);
      expect([failure, output(`${node} loads.js`)]).toEqual(["", "kept fresh"]);
    });

    test.skipIf(program === "yarn-berry")("writes no lock file where there is none", () => {
      using project = projectWith({});
      project.sh(`git rm -q ${lock}; git commit -qm unlock`);
      const { failure, output } = installAfter(project, `${SWAP} package.json`);
      expect([failure, output(`${node} loads.js`)]).toEqual(["", "kept fresh"]);
      const removal = installAfter(project, `echo '${manifest("shop", ["kept"])}' > package.json`);
      expect([removal.failure, removal.output(`${node} loads.js`)]).toEqual(["", "kept"]);
    });

    test("installs a workspace from its root, and links the copy's own packages", () => {
      using project = projectWith({
        "package.json": manifest("shop", [], { workspaces: ["packages/*"] }),
        "packages/price/package.json": manifest("price", []),
        "packages/price/index.js": "module.exports = 'EUR';",
        "packages/till/package.json": manifest("till", [], {
          dependencies: { price: sibling, old: "file:../../packs/old.tgz" },
        }),
      });
      const change = `${SWAP} packages/till/package.json; sed -i s/EUR/USD/ packages/price/index.js`;
      const { failure, output } = installAfter(project, `${change}; ${install}`);
      expect([failure, output(`${node} loads.js packages/till`)]).toEqual(["", "fresh USD"]);
      // Yarn classic does not hold a member's manifest against the lock file, in a fresh clone either.
      if (program !== "yarn") expect(installAfter(project, change).failure).toMatch(refusal);
    });
  });
}

test.skipIf(!installed("pnpm"))("pnpm: keeps its store where the copy's default one is another", () => {
  using project = installedProject(
    { ...JS_FILES, "package.json": manifest("shop", ["kept", "old"]) },
    `${PACK}; pnpm install`,
  );
  project.sh("touch node_modules/kept/mark");
  const change = `${SWAP} package.json; pnpm install --no-frozen-lockfile`;
  const { failure, output } = installAfter(project, change, { HOME: project.box });
  expect([failure, output("ls node_modules/kept/mark")]).toEqual(["", "node_modules/kept/mark"]);
});

const PYTHON_FILES = {
  ".gitignore": ".venv\n__pycache__\n",
  "src/shop/__init__.py": "NAME = 'EUR'\n",
  "loads.py": `from importlib import import_module, util
print(*(import_module(name).NAME for name in ["kept", "old", "fresh", "runner", "shop"] if util.find_spec(name)))
`,
  "backend.py": BACKEND,
};
const LOADS = ".venv/bin/python loads.py";
const TO_USD = "sed -i s/EUR/USD/ src/shop/__init__.py";

function pythonProject(files, install) {
  const project = installedProject({ ...PYTHON_FILES, ...files }, `python3 backend.py; ${install}`);
  Object.assign(project.env, { PIP_FIND_LINKS: "wheels" });
  return project;
}

/** As in a shell in which the user has activated the checkout's environment. */
const activated = ({ dir, env }) => ({
  VIRTUAL_ENV: `${dir}/.venv`,
  UV_PROJECT_ENVIRONMENT: `${dir}/.venv`,
  PATH: `${dir}/.venv/bin:${env.PATH}`,
});

for (const [name, program, create, pip] of [
  ["pip", "python3", "python3 -m venv .venv", ".venv/bin/pip"],
  ["pip, for an environment that lacks it", "pip", "python3 -m venv --without-pip .venv", "pip --python .venv"],
  ["uv pip", "uv", "uv venv", "uv pip"],
]) {
  test.skipIf(!installed(program))(`${name}: follows a requirements file, and keeps what else is installed`, () => {
    using project = pythonProject(
      { "requirements.txt": "--no-index\n--find-links wheels\nkept\nold==1.0\n" },
      `${create}; ${pip} install -r requirements.txt runner`,
    );
    const { failure, output } = installAfter(project, `${SWAP} requirements.txt`, activated(project));
    expect([failure, output(LOADS)]).toEqual(["", "kept fresh runner"]);
  });
}

test.skipIf(!installed("python3"))("pip: a package that another one still needs stays", () => {
  using project = pythonProject(
    { "requirements.txt": "kept\nmiddle\nold\n" },
    "python3 -m venv .venv; .venv/bin/pip install --find-links wheels -r requirements.txt top",
  );
  const { failure, output } = installAfter(project, "echo fresh > requirements.txt");
  expect([failure, output(LOADS)]).toEqual(["", "old fresh"]);
});

describe.skipIf(!installed("python3"))("pip with an editable install", () => {
  const INSTALL = "python3 -m venv .venv; .venv/bin/pip install --find-links wheels -e . kept old";

  test("installs what pyproject.toml lists", () => {
    using project = pythonProject({ "pyproject.toml": pyproject('dependencies = ["kept", "old>=1"]') }, INSTALL);
    const { failure, output } = installAfter(project, `${SWAP} pyproject.toml; ${TO_USD}`, activated(project));
    expect([failure, output(LOADS)]).toEqual(["", "kept fresh USD"]);
  });

  test("builds the project where only that tells its dependencies", () => {
    using project = pythonProject({ "pyproject.toml": pyproject('dependencies = ["kept", "old"]') }, INSTALL);
    const change = `sed -i 's/^dependencies.*/dynamic = ["dependencies"]/' pyproject.toml; echo kept fresh > needs`;
    const { failure, output } = installAfter(project, `${change}; ${TO_USD}`, activated(project));
    expect([failure, output(LOADS)]).toEqual(["", "kept fresh USD"]);
  });
});

const wheelOf = (name) => `{ path = "wheels/${name}-1.0-py3-none-any.whl" }`;
const LOCKING = {
  uv: {
    text: pyproject(`dependencies = ["kept", "old"]
[project.optional-dependencies]
test = ["runner"]
[tool.uv]
no-index = true
find-links = ["wheels"]`),
    install: "uv sync --extra test",
    relock: "uv lock",
    refusal: /needs to be updated/,
  },
  poetry: {
    text: `[tool.poetry]
name = "shop"
version = "1.0"
[tool.poetry.dependencies]
python = ">=3.9"
kept = ${wheelOf("kept")}
old = ${wheelOf("old")}
runner = { path = "wheels/runner-1.0-py3-none-any.whl", optional = true }
[tool.poetry.extras]
test = ["runner"]
`,
    install: "POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --extras test",
    relock: "poetry lock",
    refusal: /changed significantly/,
  },
};

for (const [name, { text, install, relock, refusal }] of Object.entries(LOCKING)) {
  describe.skipIf(!installed(name))(name, () => {
    test("follows the lock file, keeps the user's extras, and refuses a lock file that is out of date", () => {
      using project = pythonProject({ "pyproject.toml": text }, install);
      const change = `${SWAP} pyproject.toml; ${TO_USD}`;
      const { failure, output } = installAfter(project, `${change}; ${relock}`, activated(project));
      expect([failure, output(LOADS)]).toEqual(["", "kept fresh runner USD"]);
      expect(output(HARD_LINKS)).toBe("0");
      expect(installAfter(project, change).failure).toMatch(refusal);
    });

    test("follows the manifest where the lock file is ignored", () => {
      using project = pythonProject({ "pyproject.toml": text, ".gitignore": ".venv\n__pycache__\n*.lock\n" }, install);
      const { failure, output } = installAfter(project, `${SWAP} pyproject.toml`, activated(project));
      expect([failure, output(LOADS)]).toEqual(["", expect.stringMatching(/^kept .*fresh runner EUR$/)]);
    });
  });
}

test.skipIf(!installed("cargo"))("Cargo: a lock file that is out of date is refused", () => {
  const crate = (name) => `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n[dependencies]\n`;
  using project = installedProject(
    {
      "Cargo.toml": '[workspace]\nmembers = ["till", "price"]\nresolver = "2"\n',
      "till/Cargo.toml": crate("till"),
      "till/src/lib.rs": "",
      "price/Cargo.toml": crate("price"),
      "price/src/lib.rs": "",
    },
    "cargo generate-lockfile",
  );
  const change = `echo 'price = { path = "../price" }' >> till/Cargo.toml`;
  expect(installAfter(project, change).failure).toMatch(/--locked/);
  expect(installAfter(project, `${change}; cargo generate-lockfile`).failure).toBe("");
});

test.skipIf(!installed("go"))("Go: an ignored vendor folder follows go.mod", () => {
  using project = installedProject(
    {
      ".gitignore": "vendor\n",
      "go.mod": "module shop\ngo 1.21\nrequire example.com/old v1.0.0\nreplace example.com/old => ./old\n",
      "main.go": 'package main\nimport ("fmt"; "example.com/old")\nfunc main() { fmt.Println(old.Name) }\n',
      "old/go.mod": "module example.com/old\n",
      "old/name.go": 'package old\nconst Name = "old"\n',
    },
    "go mod vendor",
  );
  const { failure, output } = installAfter(project, `mv old fresh; ${SWAP} go.mod main.go fresh/*`);
  expect([failure, output("go run .")]).toEqual(["", "fresh"]);
});

test.skipIf(!installed("composer"))("Composer: follows the lock file, or the manifest where there is none", () => {
  const json = JSON.stringify;
  using project = installedProject(
    {
      ".gitignore": "vendor\n",
      "composer.json": json({
        repositories: [{ type: "path", url: "packs/*" }, { "packagist.org": false }],
        require: { "shop/old": "1.0.0" },
      }),
      "packs/old/composer.json": json({ name: "shop/old", version: "1.0.0" }),
      "packs/fresh/composer.json": json({ name: "shop/fresh", version: "1.0.0" }),
    },
    "composer install",
  );
  const change = `${SWAP} composer.json`;
  for (const then of ["composer update", "rm composer.lock"]) {
    const { failure, output } = installAfter(project, `${change}; ${then}`);
    expect([failure, output("ls vendor/shop")]).toEqual(["", "fresh"]);
  }
  expect(installAfter(project, change).failure).toMatch(/not present in the lock file/);
});

test.skipIf(!installed("bundle"))("Bundler: follows the lock file into the project's own gems", () => {
  const gemspec = (name) =>
    `Gem::Specification.new("${name}", "1.0") { |gem| gem.summary = "-"; gem.authors = ["Test"]; gem.files = ["${name}.gemspec"] }`;
  using project = installedProject(
    {
      ".gitignore": "vendor/bundle\n.bundle\n",
      Gemfile: 'gem "old"\n',
      "packs/old.gemspec": gemspec("old"),
      "packs/fresh.gemspec": gemspec("fresh"),
    },
    `gem build -C packs old.gemspec; gem build -C packs fresh.gemspec; mkdir -p vendor/cache; cp packs/old-1.0.gem vendor/cache
    bundle config set --local path vendor/bundle; bundle install --local`,
  );
  const change = `${SWAP} Gemfile; cp packs/fresh-1.0.gem vendor/cache`;
  const { failure, output } = installAfter(project, `${change}; bundle install --local`);
  expect([failure, output("ls vendor/bundle/ruby/*/gems")]).toEqual(["", "fresh-1.0"]);
  expect(installAfter(project, change).failure).toMatch(/added to the Gemfile/);
});
