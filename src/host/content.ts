import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { dirname, isAbsolute, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { globSync } from "tinyglobby";
import * as v from "valibot";
import { findUp, readText, withSlashes } from "../system/files.ts";
import { digest, sha256 } from "../system/hash.ts";
import { importsOf } from "./imports.ts";

/** What a plugin is made of: its file, the files that those import, and whole packages. */
export interface Content {
  hash: string;
  /** The SHA-256 of each, by its path from the plugin's folder. */
  files: Record<string, string>;
}

const SCRIPT = /\.[cm]?[jt]sx?$/i;
const Names = v.fallback(v.record(v.string(), v.unknown()), {});
const Manifest = v.object({ dependencies: Names, optionalDependencies: Names, peerDependencies: Names });

function packageFolder(specifier: string, from: string): string | undefined {
  const path = join("node_modules", ...specifier.split("/", specifier.startsWith("@") ? 2 : 1));
  const holder = findUp(path, from);
  return holder && realpathSync(join(holder, path));
}

function hashPackage(folder: string, hashes: Map<string, string>): void {
  if (hashes.has(folder)) return;
  const files = globSync("**", { cwd: folder, dot: true, ignore: ["node_modules/**", ".git/**"] }).sort();
  hashes.set(folder, sha256(JSON.stringify(files.map((file) => [file, sha256(readFileSync(join(folder, file)))]))));
  const manifest = join(folder, "package.json");
  const needs = existsSync(manifest) ? Object.values(v.parse(Manifest, JSON.parse(readText(manifest)))) : [];
  for (const name of needs.flatMap(Object.keys)) {
    const dependency = packageFolder(name, folder);
    if (dependency) hashPackage(dependency, hashes);
  }
}

/** Undefined for what is no file. Such an import fails when it runs, and changes the hash once the file is there. */
function resolved(specifier: string, file: string): string | undefined {
  try {
    const target = createRequire(file).resolve(specifier.startsWith("file:") ? fileURLToPath(specifier) : specifier);
    return isAbsolute(target) ? realpathSync(target) : undefined;
  } catch {
    return undefined;
  }
}

function hashFile(file: string, hashes: Map<string, string>): void {
  if (hashes.has(file)) return;
  const source = SCRIPT.test(file) ? readText(file) : "";
  hashes.set(file, sha256(readFileSync(file)));
  const { specifiers, computed } = importsOf(source);
  if (computed)
    throw new Error(`${file} imports a computed path, so its content cannot be known. Name each file in full`);
  for (const specifier of specifiers) {
    if (specifier === "proofloop/sdk" || isBuiltin(specifier)) continue;
    if (/^(https?|npm|jsr):/.test(specifier)) throw new Error(`${file} imports ${specifier}, which is no local file`);
    const folder = /^[@\w]/.test(specifier) ? packageFolder(specifier, dirname(file)) : undefined;
    const target = folder ? undefined : resolved(specifier, file);
    if (folder) hashPackage(folder, hashes);
    if (target) hashFile(target, hashes);
  }
}

/** Reads the plugin in `file` and runs none of it. */
export function contentOf(file: string): Content {
  const hashes = new Map<string, string>();
  hashFile(realpathSync(file), hashes);
  const folder = dirname(realpathSync(file));
  const files = Object.fromEntries([...hashes].map(([path, hash]) => [withSlashes(relative(folder, path)), hash]));
  return { hash: digest(files), files };
}

/** The files that differ, or that only one side has. */
export const changedFiles = (before: Content, now: Content): string[] =>
  Object.keys({ ...before.files, ...now.files }).filter((file) => before.files[file] !== now.files[file]);
