import { expect, test } from "bun:test";
import fs from "node:fs";
import { isBuiltin } from "node:module";
import path from "node:path";
import jsTokens from "js-tokens";
import { globSync } from "tinyglobby";
import manifest from "../../package.json";
import { importsOf } from "../../src/host/imports.ts";
import { builtInRunners, programsOf } from "../../src/host/runners.ts";
import { ROOT } from "../support/project.ts";

/** Top to bottom. Within a row, a folder may import those to its right. */
const LAYERS = [
  ["main.ts", "cli", "demo"],
  ["views"],
  ["setup", "triggers", "skills", "mcp"],
  ["loop"],
  ["plan", "review", "measure"],
  ["agents", "guard"],
  ["discover", "prove", "workspace"],
  ["ledger", "contract", "host"],
  ["system"],
].flat();
const LIBRARIES = Object.keys({ ...manifest.dependencies, ...manifest.devDependencies });

const SOURCES = new Map(
  globSync("{src,sdk,plugins}/**/*.ts", { cwd: ROOT }).map((file) => [
    file,
    fs.readFileSync(path.join(ROOT, file), "utf8"),
  ]),
);

/** Every import, those of types and the lazy ones included. A file of the project is named from its root. */
const IMPORTS = [...SOURCES].flatMap(([file, text]) =>
  importsOf(text).specifiers.map((specifier) => ({
    file,
    target: specifier.startsWith(".")
      ? path.posix.join(path.posix.dirname(file), specifier)
      : specifier.replace(/^proofloop\/sdk$/, "sdk/index.ts"),
    specifier,
  })),
);

/** The imports of the files under `folder` that are not `allowed`. */
function strays(folder, allowed) {
  const all = IMPORTS.filter(({ file }) => file.startsWith(folder));
  expect(all).not.toBeEmpty();
  return all.filter((edge) => !allowed(edge)).map(({ file, specifier }) => `${file} imports ${specifier}`);
}

const isOutside = ({ specifier }) =>
  specifier === "proofloop/sdk" ||
  (specifier.startsWith("node:") && isBuiltin(specifier)) ||
  LIBRARIES.some((name) => `${specifier}/`.startsWith(`${name}/`));

test("imports in the core point down, and only the host loads built-in plugins", () => {
  const rank = (file) => (file.startsWith("src/") ? LAYERS.indexOf(file.split("/")[1]) : -1);
  const allowed = (edge) =>
    isOutside(edge) ||
    (rank(edge.file) >= 0 && rank(edge.target) >= rank(edge.file)) ||
    (["package.json", "bun:ffi", "bun:jsc"].includes(edge.target) && edge.file.startsWith("src/system/")) ||
    (/^plugins\/\w+\/index\.ts$/.test(edge.target) &&
      /^src\/host\/(?:registry|runners|ecosystems)\.ts$/.test(edge.file));
  expect(strays("src/", allowed)).toEqual([]);
});

test("only src/loop writes the ledger", () => {
  const writes = ({ target }) => ["src/ledger/ledger.ts", "src/ledger/store.ts"].includes(target);
  expect(strays("src/", (edge) => !writes(edge) || /^src\/(?:loop|ledger)\//.test(edge.file))).toEqual([]);
  const recording = [...SOURCES].filter(([, text]) => /ledger\.record\(|\bJournal\b/.test(text)).map(([file]) => file);
  expect(recording.filter((file) => !file.startsWith("src/loop/"))).toEqual([]);
  expect(recording).toContain("src/loop/iteration.ts");
});

test("only the files that give the order of the steps take the whole run", () => {
  const takers = IMPORTS.filter(({ target }) => target === "src/loop/context.ts").map(({ file }) => file);
  expect(takers.filter((file) => !/^src\/loop\/(?:in-copy\/)?[\w-]+\.ts$/.test(file))).toEqual([]);
  expect(takers).toContain("src/loop/iteration.ts");
});

test("the SDK imports nothing", () => {
  expect(strays("sdk/", ({ target }) => target.startsWith("sdk/"))).toEqual([]);
});

test("plugins import only each other, proofloop/sdk and libraries", () => {
  expect(strays("plugins/", (edge) => isOutside(edge) || edge.target.startsWith("plugins/"))).toEqual([]);
});

test("there is no cycle of imports", () => {
  const edges = Map.groupBy(IMPORTS, ({ file }) => file);
  const [cycles, seen] = [[], new Set()];
  const visit = (file, trail) => {
    if (trail.includes(file)) cycles.push([...trail.slice(trail.indexOf(file)), file].join(" → "));
    if (seen.has(file)) return;
    seen.add(file);
    for (const { target } of edges.get(file) ?? []) visit(target, [...trail, file]);
  };
  for (const file of SOURCES.keys()) visit(file, []);
  expect(cycles).toEqual([]);
});

test("only src/system knows the OS and the runtime, and starts processes", () => {
  const code = (text) => [...jsTokens(text)].map(({ type, value }) => (/Name|Punct/.test(type) ? value : " ")).join("");
  const KNOWS = /\b(?:Bun|Deno|WINDOWS|process\.(?:platform|arch|versions|execPath))\b/g;
  const uses = [...SOURCES]
    .filter(([file]) => !file.startsWith("src/system/"))
    .flatMap(([file, text]) => (code(text).match(KNOWS) ?? []).map((word) => `${file} uses ${word}`));
  const starts = ({ file, target }) => !file.startsWith("src/system/") && /child_process|cross-spawn|^bun/.test(target);
  expect([...uses, ...strays("", (edge) => !starts(edge))]).toEqual([]);
});

test("no code in the core names a test runner", () => {
  const runsTests = ({ results, cache, checks = [{ kind: "test" }] }) =>
    results || cache || checks.some(({ kind }) => kind === "test");
  // Plain words, languages, and the task runners and build generators that the core follows.
  const OTHER_SENSES =
    `prove trial stack mix cross pub node tsx bun deno go swift dart zig julia R bats helm terraform tofu
    make ninja cmake meson`.split(/\s+/);
  const names = builtInRunners()
    .filter(runsTests)
    .flatMap((runner) => [runner.name, ...programsOf(runner)])
    .filter((name) => !OTHER_SENSES.includes(name));
  expect(names).toEqual(expect.arrayContaining(["pytest", "cargo", "mvn", "jest", "cypress"]));
  const named = new RegExp(`(?<![a-zA-Z\\d])(?:${names.map(RegExp.escape).join("|")}|nyc|c8)(?![a-z\\d])`, "g");
  /** These hold examples for people and agents. */
  const EXAMPLES = /^src\/(?:cli\/commands|agents\/prompts|demo)\//;
  const code = (text) => [...jsTokens(text)].map(({ type, value }) => (/Comment/.test(type) ? " " : value)).join("");
  const uses = [...SOURCES]
    .filter(([file]) => file.startsWith("src/") && !EXAMPLES.test(file))
    .flatMap(([file, text]) => (code(text).match(named) ?? []).map((name) => `${file} names ${name}`));
  expect(uses).toEqual([]);
});
