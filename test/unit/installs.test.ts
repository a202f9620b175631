import { describe, expect, test } from "bun:test";
import path from "node:path";
import { needsOf, toolsWrite } from "../../src/workspace/installers/copy-needs.ts";
import { installsFor, isDependencyFile } from "../../src/workspace/installers/installs.ts";

const json = JSON.stringify;

/** `changed` maps a path to its texts before and after. The folder holds the latter, and `others`. */
function installs(changed, others = {}, ignored: string[] = []) {
  const changes = Object.entries<(string | undefined)[]>(changed).map(([path, [before, after]]) => ({
    path,
    before,
    after,
  }));
  const texts = { ...others, ...Object.fromEntries(changes.map(({ path, after }) => [path, after])) };
  return installsFor(changes, {
    text: (path) => texts[path],
    exists: (path) => Object.keys(texts).some((file) => texts[file] !== undefined && `${file}/`.startsWith(`${path}/`)),
    isIgnored: (path) => ignored.includes(path),
  });
}
const commands = (...args: Parameters<typeof installs>) => installs(...args).map(({ command }) => command);
const folders = (...args: Parameters<typeof installs>) => installs(...args).map(({ folder }) => folder);

const ADDS = ["{}", json({ dependencies: { mul: "1" } })];
const VENV = { ".venv/pyvenv.cfg": "home = /usr/bin\n", ".venv/bin/pip": "" };
const PIP = ".venv/bin/python -I -m pip";
const project = (body) => `[project]\nname = "shop"\n${body}\n`;

test("manifests and lock files are known by their names", () => {
  const known = `package.json a/package-lock.json pnpm-workspace.yaml yarn.lock bun.lockb requirements.txt dev-requirements.txt
    a/requirements/base.txt requirements_test.txt setup.py uv.lock go.work go.sum a/Cargo.toml composer.lock Gemfile`;
  const others = "my-package.json package.json.md a-yarn.lock notes.txt requirements.md test_setup.py go.mod/a.go";
  expect(known.split(/\s+/).filter((path) => !isDependencyFile(path))).toEqual([]);
  expect(others.split(" ").filter(isDependencyFile)).toEqual([]);
});

test.each([
  [
    "package.json",
    json({ version: "1", dependencies: { a: "1", b: "1" } }),
    json({ version: "2", scripts: { x: "y" }, dependencies: { b: "1", a: "1" } }),
  ],
  ["package.json", "{}", `\uFEFF${json({ description: "A shop" })}`],
  ["dist/package.json", undefined, json({ type: "module" })],
  ["pyproject.toml", project('dependencies = ["a"]'), project('dependencies = [ "a" ]\n[tool.ruff]\nline-length = 99')],
  ["requirements.txt", "a==1\n", "# Pinned\r\na==1  # why\r\n\r\n"],
  [
    "setup.cfg",
    "[options]\ninstall_requires = a\n",
    "[options]\ninstall_requires = a\n[flake8]\nmax-line-length = 99\n",
  ],
  ["Cargo.toml", '[package]\nname = "a"\n', '[package]\nname = "a"\n[profile.release]\nlto = true\n'],
  ["composer.json", "{}", json({ scripts: { test: "phpunit" } })],
])("a change to %s that leaves the dependencies alone calls for nothing", (path, before, after) => {
  const others = { ...VENV, "package.json": "{}", "setup.py": "", "Cargo.lock": "", "composer.lock": "" };
  expect(installs({ [path]: [before, after] }, others)).toEqual([]);
});

describe("JavaScript", () => {
  test.each([
    [{ "package-lock.json": "" }, /^npm ci --dry-run .* && npm install --no-save/],
    [{ "pnpm-lock.yaml": "" }, /^pnpm install --frozen-lockfile/],
    [{ "yarn.lock": "# yarn lockfile v1\n" }, /^yarn install --frozen-lockfile/],
    [{ "yarn.lock": "__metadata:\n  version: 8\n" }, /^yarn install --immutable$/],
    [{ "bun.lock": "" }, /^bun install --frozen-lockfile/],
    [{}, /^npm install --no-save/],
    [
      { "node_modules/.modules.yaml": "storeDir: /a b/store/v10" },
      /^pnpm install --no-lockfile .* --store-dir '\/a b\/store'$/,
    ],
    [{ "package-lock.json": "", "yarn.lock": "", "node_modules/.yarn-integrity": "" }, /^yarn install --frozen/],
  ])("the tool follows from %j", (others, command) => {
    expect(commands({ "package.json": ADDS }, others)).toEqual([expect.stringMatching(command)]);
  });

  test("packageManager chooses between two lock files", () => {
    const others = { "package.json": json({ packageManager: "pnpm@10.0.0" }), "package-lock.json": "" };
    expect(commands({ "pnpm-lock.yaml": ["a", "b"] }, others)).toEqual([expect.stringMatching(/^pnpm /)]);
  });

  test("an ignored lock file names the tool, binds nothing, and yields to a committed one", () => {
    const others = { "bun.lock": "", "package-lock.json": "" };
    expect(commands({ "package.json": ADDS }, { "bun.lock": "" }, ["bun.lock"])[0]).toStartWith(
      "bun install --no-save",
    );
    expect(commands({ "package.json": ADDS }, others, ["package-lock.json"])[0]).toStartWith("bun install --frozen");
  });

  test("a manifest that cannot be parsed is left to the tool to refuse", () => {
    expect(folders({ "package.json": ["{}", "{"] })).toEqual([""]);
  });

  const WORKSPACE = {
    "package.json": json({ workspaces: ["./packages/*/", "!packages/apart"] }),
    "package-lock.json": "",
  };

  test("a workspace is installed once, from its root", () => {
    const changed = { "packages/a/package.json": ADDS, "packages/b/package.json": ADDS };
    expect(folders(changed, { ...WORKSPACE, "packages/a/node_modules/x": "" })).toEqual([""]);
  });

  test.each([
    ["renamed", json({ name: "a" }), json({ name: "b" })],
    ["removed", json({ name: "a" }), undefined],
  ])("a member that is %s calls for an install", (_, before, after) => {
    expect(folders({ "packages/a/package.json": [before, after] }, WORKSPACE)).toEqual([""]);
  });

  test("a package outside the workspace is installed by itself only if it has a lock file or packages", () => {
    const changed = {
      "web/package.json": ADDS,
      "packages/apart/package.json": ADDS,
      "test/fixture/package.json": ADDS,
    };
    const others = { ...WORKSPACE, "web/yarn.lock": "", "packages/apart/node_modules/x": "" };
    expect(folders(changed, others)).toEqual(["", "packages/apart", "web"]);
  });

  test("a project that was deleted needs nothing", () => {
    expect(installs({ "web/package.json": [ADDS[1], undefined] })).toEqual([]);
  });

  test("for Bun, only a package's own folder is deleted", () => {
    const before = json({ dependencies: { "@shop/old": "1", "../src": "1", "..": "1" } });
    const others = { "bun.lock": "", "node_modules/@shop/old/index.js": "", "node_modules/../src/a.js": "" };
    expect(commands({ "package.json": [before, "{}"] }, others)[0]).toStartWith("rm -rf -- node_modules/@shop/old && ");
  });

  test("for Bun, a package that left the lock file is deleted too", () => {
    const lock = ['{ "packages": { "a": [], "a/b": [], "b": [], }, }', '{ "packages": { "a": [], }, }'];
    const others = { "package.json": "{}", "node_modules/a/b/x": "", "node_modules/b/x": "" };
    expect(commands({ "bun.lock": lock }, others)[0]).toStartWith("rm -rf -- node_modules/b && ");
  });
});

describe("Python", () => {
  const REQUIRES = { "requirements.txt": ["", "a\n"] };

  test("nothing is installed without an environment inside the folder", () => {
    expect(installs(REQUIRES, { ".env": "PORT=1" })).toEqual([]);
    expect(commands({ "poetry.lock": ["", "#"] })).toEqual(["poetry check --lock"]);
  });

  test("the nearest environment is used, with the program that made it", () => {
    expect(installs({ "api/requirements/dev.txt": ["", "a\n"] }, VENV)).toMatchObject([
      { folder: "api", command: `../${PIP} install -r requirements/dev.txt` },
    ]);
    expect(commands(REQUIRES, { "venv/pyvenv.cfg": "uv = 0.9\n", "venv/Scripts/python.exe": "" })).toEqual([
      "uv pip install --python venv/Scripts/python.exe -r requirements.txt",
    ]);
  });

  test("only a package that no list names any more is uninstalled", () => {
    const before = "Old_One[x]>=1\nmoved\nRenamed.Pkg\n-e .\n./local\nlocal-1.0.whl\ngit+https://example.com/a.git\n";
    const others = { ...VENV, "requirements-dev.txt": "moved==2\n" };
    expect(commands({ "requirements.txt": [before, "renamed-pkg\n"] }, others)[0]).toContain("' old-one) && ");
  });

  test("a package's requirements are installed without building it, and never a namesake of it", () => {
    const extras = (list) => project(`dependencies = ["a>=1"]\n[project.optional-dependencies]\nall = ${json(list)}`);
    expect(commands({ "pyproject.toml": [extras(["b"]), extras(["b", "c", "Shop[docs]"])] }, VENV)).toEqual([
      `${PIP} install 'a>=1' c`,
    ]);
  });

  test.each([
    ["setup.py", "setup(install_requires=[])", "setup(install_requires=['a'])"],
    ["pyproject.toml", project("dependencies = []"), "[project"],
  ])("where %s cannot be read, the package is built", (path, before, after) => {
    expect(commands({ [path]: [before, after] }, VENV)).toEqual([`${PIP} install -e .`]);
  });

  test.each([
    [
      "setup.py",
      (name) => `setup(install_requires=[\n  "a[x]",  # not '${name}2'\n  '${name}>=1',\n], keywords=["${name}3"])`,
    ],
    ["setup.cfg", (name) => `[options]\ninstall_requires =\n  a\n  ${name}>=1\npackages = ${name}2\n`],
  ])("a package that left install_requires in %s is uninstalled", (path, text) => {
    expect(commands({ [path]: [text("old"), text("fresh")] }, VENV)[0]).toContain("' old) && ");
  });

  test("a uv workspace is synced from its root, with the groups that changed", () => {
    const changed = { "libs/a/pyproject.toml": [project(""), project('[dependency-groups]\nlint = ["ruff"]')] };
    const others = { "pyproject.toml": '[tool.uv.workspace]\nmembers = ["libs/*"]', "uv.lock": "" };
    expect(installs(changed, others)).toMatchObject([
      { folder: "", command: expect.stringContaining("uv sync --locked --inexact --all-packages --group lint") },
    ]);
  });
});

test("Go needs a command only for a vendor folder that is ignored", () => {
  const [changed, list] = [{ "go.mod": ["module a\n", "module a\nrequire b v1.0.0\n"] }, "vendor/modules.txt"];
  expect(commands(changed)).toEqual([]);
  expect(commands(changed, { [list]: "" })).toEqual([]);
  expect(commands(changed, { [list]: "" }, [list])).toEqual(["go mod vendor"]);
  expect(commands(changed, { [list]: "", "go.work": "" }, [list])).toEqual(["go work vendor"]);
});

test("Cargo checks only a committed lock file", () => {
  const changed = { "till/Cargo.toml": ["", '[dependencies]\nitoa = "1"\n'] };
  expect(folders(changed, { "Cargo.lock": "" })).toEqual([""]);
  expect(folders(changed, { "Cargo.lock": "" }, ["Cargo.lock"])).toEqual([]);
  expect(folders(changed)).toEqual([]);
});

test.each(["", "BUNDLE_PATH: /opt/gems", "BUNDLE_PATH: ~/gems", "BUNDLE_PATH: ../gems"])(
  "Bundler installs nothing outside the folder: %j",
  (config) => {
    expect(installs({ Gemfile: ["", "gem 'a'"] }, { "Gemfile.lock": "", ".bundle/config": config })).toEqual([]);
  },
);

describe("what a copy needs", () => {
  /** `texts` are the machine's files by their absolute paths. The checkout is /src/shop. */
  function machine(texts) {
    const has = (file) => Object.keys(texts).some((name) => `${name}/`.startsWith(`${file}/`));
    const findUp = (name, start) =>
      has(path.join(start, name)) ? start : start === "/" ? undefined : findUp(name, path.dirname(start));
    const files = { text: (name) => texts[`/src/shop/${name}`], exists: (name) => has(`/src/shop/${name}`) };
    return { files, findUp, textAt: (file) => texts[file] };
  }
  const needs = (texts, env = {}) =>
    needsOf(
      Object.keys(texts).flatMap((name) => (name.startsWith("/src/shop/") ? path.relative("/src/shop", name) : [])),
      {
        ...{ checkout: "/src/shop", root: "/copy", project: "", own: "/own", home: "/home", env, ...machine(texts) },
        relocate: (text) => text.replace("/src/shop", "/copy"),
        isInCheckout: (file) => file.startsWith("/src/shop/"),
      },
    );
  const targetDir = (folder) => `[build]\ntarget-dir = "${folder}"\n`;

  test.each([
    [{}, {}, false],
    [{}, { CARGO_TARGET_DIR: "/src/shop/out" }, false],
    [{}, { CARGO_TARGET_DIR: "../../out" }, true],
    [{}, { CARGO_BUILD_TARGET_DIR: "/out" }, true],
    [{ "/src/shop/.cargo/config.toml": targetDir("out"), "/home/.cargo/config.toml": targetDir("/out") }, {}, false],
    [{ "/src/shop/.cargo/config.toml": targetDir("../out") }, {}, true],
    [{ "/src/shop/.cargo/config.toml": targetDir("/src/shop/out") }, {}, true],
    [{ "/src/.cargo/config": targetDir("out") }, {}, true],
    [{ "/cargo/config.toml": targetDir("/out") }, { CARGO_HOME: "/cargo" }, true],
  ])("Cargo with %j and %j", (texts, env, isMoved) => {
    const { CARGO_TARGET_DIR } = needs({ "/src/shop/core/Cargo.toml": "", ...texts }, env).env;
    expect(CARGO_TARGET_DIR).toBe(isMoved ? "/own/cargo-target-dir" : undefined);
  });

  test("a go.work outside the repository is rewritten, and any other is left alone", () => {
    const work = 'go 1.21\nuse shop // use this\nuse (\n\t"./a (b)"\n)\nreplace (\n\tx => ../x\n\ty => z v1.0.0\n)\n';
    const texts = { "/src/shop/go.mod": "", "/src/go.work": work, "/src/go.work.sum": "sums" };
    expect(needs(texts).files).toEqual({
      "/own/go.work": 'go 1.21\nuse "/copy" \nuse (\n\t"/src/a (b)"\n)\nreplace (\n\tx => "/x"\n\ty => z v1.0.0\n)\n',
      "/own/go.work.sum": "sums",
    });
    const chosen = [needs(texts), needs(texts, { GOWORK: "off" }), needs({ ...texts, "/src/shop/go.work": "" })];
    expect(chosen.map(({ env }) => env.GOWORK)).toEqual(["/own/go.work", undefined, undefined]);
  });

  test("a project that shows no sign of a tool gets no commands, and no settings that another tool would warn of", () => {
    expect(needs({ "/src/shop/package-lock.json": "", "/src/go.work": "" }, { CARGO_TARGET_DIR: "/out" })).toEqual({
      env: { UV_LINK_MODE: "copy" },
      files: {},
      installs: [],
    });
  });

  test("the paths that installs and builds write", () => {
    const names = ["Cargo.toml", "api/go.mod", "py/pyvenv.cfg"];
    const { files } = machine(Object.fromEntries(names.map((name) => [`/src/shop/${name}`, ""])));
    const written = ["a/node_modules", "node_modules/b", "py/lib", "target/debug", "api/vendor", "Cargo.lock"];
    const paths = [...written, "data", "vendor", "api/target"];
    expect(paths.filter((name) => toolsWrite(name, files))).toEqual(written);
  });
});
