import { expect, test } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { ROOT } from "../support/project.ts";

/** Top to bottom. Within a row, a folder may import those to its right. */
const LAYERS = [
  ["cli", "demo"],
  ["views"],
  ["setup", "triggers", "skills", "reach"],
  ["loop"],
  ["guard", "discover", "prove"],
  ["workspace", "ledger", "contract", "host"],
  ["system"],
].flat();

const imports = (pattern) =>
  globSync(pattern, { cwd: ROOT }).flatMap((file) =>
    [
      ...fs
        .readFileSync(path.join(ROOT, file), "utf8")
        .matchAll(/(?:^(?:import|export|\}) [^"`]*?from |\bimport\()"(\.[^"]+\.ts)"/gm),
    ].map(([, target]) => ({
      file,
      target: path.posix.join(path.posix.dirname(file), target),
    })),
  );

test("imports in the core point down", () => {
  const rank = (file) => LAYERS.indexOf(file.split("/")[1]);
  const all = imports("src/*/**/*.ts");
  const allowed = ({ file, target }) =>
    target.startsWith("src/")
      ? rank(file) >= 0 && rank(target) >= rank(file)
      : !target.startsWith("plugins/") || file.startsWith("src/host/");
  expect(all.length).toBeGreaterThan(100);
  expect(all.filter((edge) => !allowed(edge))).toEqual([]);
});

test.each(["sdk", "plugins"])("%s imports nothing from the rest", (folder) => {
  expect(imports(`${folder}/**/*.ts`).filter(({ target }) => !target.startsWith(`${folder}/`))).toEqual([]);
});
