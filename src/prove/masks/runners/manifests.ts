// package.json and deno.json, and the workspaces that they list.
import { dirname, join, resolve } from "node:path";
import { findNodeAtLocation, getNodeValue, parseTree } from "jsonc-parser";
import { globSync } from "tinyglobby";
import * as v from "valibot";
import { parse as parseYaml } from "yaml";
import { ifPossible } from "../examination.ts";
import { type Scope, sight } from "../scope.ts";
import { isKnown, lineOf } from "../state.ts";

const lenient = <Schema extends v.GenericSchema>(schema: Schema) => v.fallback(v.optional(schema), undefined);
const Names = v.array(v.string());
const DenoTask = v.object({ command: lenient(v.string()), dependencies: lenient(Names) });
const Fields = v.object({
  name: lenient(v.string()),
  packageManager: lenient(v.string()),
  scripts: lenient(v.record(v.string(), lenient(v.string()))),
  tasks: lenient(v.record(v.string(), v.union([v.string(), DenoTask]))),
  workspaces: lenient(
    v.union([
      Names,
      v.pipe(
        v.object({ packages: Names }),
        v.transform(({ packages }) => packages),
      ),
    ]),
  ),
  workspace: lenient(Names),
});
const PnpmWorkspace = v.object({ packages: lenient(Names), scriptShell: lenient(v.string()) });

export interface Manifest extends v.InferOutput<typeof Fields> {
  file: string;
  folder: string;
  lineOf(section: string, key: string): number;
}

export function readManifest(file: string, { walk: { shared } }: Scope): Manifest | undefined {
  return shared.once(`manifest ${file}`, () => {
    const text = shared.read(file) ?? "";
    const tree = parseTree(text);
    const fields = v.safeParse(Fields, tree && getNodeValue(tree));
    if (!tree || !fields.success) return undefined;
    const line = (...path: string[]): number =>
      lineOf({ source: { text, line: 1 }, pos: findNodeAtLocation(tree, path)?.offset ?? 0 });
    // A script may be called `constructor`.
    const scripts = Object.assign(Object.create(null), fields.output.scripts);
    return { ...fields.output, scripts, file, folder: dirname(file), lineOf: line };
  });
}

export function foldersUp(start: string): string[] {
  if (!isKnown(start)) return [];
  return dirname(start) === start ? [start] : [start, ...foldersUp(dirname(start))];
}

/** The first of `names` in `start` or the nearest folder above it. */
export const nearest = (names: string[], start: string, { walk }: Scope): string | undefined =>
  foldersUp(start)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((file) => walk.shared.kindAt(file) === "file");

export function pnpmSettings(
  start: string,
  scope: Scope,
): (v.InferOutput<typeof PnpmWorkspace> & { file: string }) | undefined {
  const [file, { shared }] = [nearest(["pnpm-workspace.yaml"], start, scope), scope.walk];
  if (!file) return undefined;
  return shared.once(`pnpm ${file}`, () =>
    ifPossible(() => ({ ...v.parse(PnpmWorkspace, parseYaml(shared.read(file) ?? "")), file })),
  );
}

/** The manifests called `name` in the folders that `patterns` name. */
export function members(root: string, patterns: string[], name: string, scope: Scope): Manifest[] {
  const globs = patterns.map((pattern) => `${pattern.replace(/\/$/, "")}/${name}`);
  const files = scope.walk.shared.once(`members ${root} ${globs.join()}`, () =>
    ifPossible(() => globSync(globs, { cwd: root, ignore: ["**/node_modules/**"] }).sort()),
  );
  return (files ?? []).flatMap((file) => readManifest(resolve(root, file), scope) ?? []);
}

/** The packages of the workspace that `start` is in. */
export function workspacePackages(start: string, pnpm: boolean, scope: Scope): Manifest[] {
  const listed = pnpm ? pnpmSettings(start, scope) : undefined;
  const root = foldersUp(start)
    .map((folder) => readManifest(join(folder, "package.json"), scope))
    .find((manifest) => manifest?.workspaces);
  const [file, patterns] = listed ? [listed.file, listed.packages] : [root?.file, root?.workspaces];
  if (!file) return [];
  sight(scope, "files", file);
  return members(dirname(file), patterns ?? [], "package.json", scope);
}

export function packageAt(cwd: string, scope: Scope): Manifest | undefined {
  const file = nearest(["package.json"], cwd, scope);
  return file ? readManifest(file, scope) : undefined;
}
