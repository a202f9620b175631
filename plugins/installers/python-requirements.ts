// What Python's manifests and lock files require. Pure.

import { parse } from "smol-toml";
import { parsed, stringsIn } from "./support/lookup.ts";
import { isTable, valueAt } from "./support/tables.ts";

export const REQUIREMENTS_FILE = /(^|\/)(([\w.]+[-_])?requirements([-_.][\w.-]+)?|requirements\/[\w.-]+)\.txt$/;
export const PYPROJECT = /(^|\/)pyproject\.toml$/;

export const EXTRAS = ["project", "optional-dependencies"];
export const GROUPS = ["dependency-groups"];

/** The lines of a requirements file, without its comments. */
export const requirementLines = (text: string): string[] =>
  text
    .replace(/\\\r?\n/g, " ")
    .split("\n")
    .map((line) => line.replace(/(^|\s)#.*/s, "").trim())
    .filter(Boolean);

/** The normalised name of the package that a requirement asks for. An option, a path or a bare URL has none. */
export function packageOf(requirement: string): string | undefined {
  const name = /^[a-z\d][\w.-]*(?=$|[\s[(<>=!~;@])/i.exec(requirement)?.[0];
  return name && !/\.(whl|zip|gz)$/.test(name) ? name.replace(/[-_.]+/g, "-").toLowerCase() : undefined;
}

/** The named lists of requirements at `keys` of a pyproject.toml, such as its extras. */
export function listsAt(text: string | undefined, keys: string[]): [string, unknown][] {
  const lists = valueAt(parsed(parse, text), keys);
  return isTable(lists) ? Object.entries(lists) : [];
}

export const mainRequirements = (text: string | undefined): string[] =>
  stringsIn(valueAt(parsed(parse, text), ["project", "dependencies"]));

export const optionalRequirements = (text: string | undefined): string[] =>
  [EXTRAS, GROUPS].flatMap((keys) => listsAt(text, keys)).flatMap(([, list]) => stringsIn(list));

/** A setup.py is a program, so only a list that is written out can be read. */
function installRequires(setupPy: string): string[] {
  const list = /install_requires\s*=\s*\[((?:"[^"\n]*"|'[^'\n]*'|#.*\n|[\s,])*)]/.exec(setupPy)?.[1] ?? "";
  return [...list.matchAll(/#.*|(["'])(.*?)\1/g)].flatMap((match) => match[2] ?? []);
}

function requirementsIn(path: string, text = ""): string[] {
  if (REQUIREMENTS_FILE.test(path)) return requirementLines(text);
  if (PYPROJECT.test(path)) return [...mainRequirements(text), ...optionalRequirements(text)];
  if (path.endsWith("setup.py")) return installRequires(text);
  if (path.endsWith("setup.cfg"))
    return requirementLines(/^install_requires\s*=(.*(?:\r?\n[ \t].*)*)/m.exec(text)?.[1] ?? "");
  const locked = path.endsWith(".lock") ? valueAt(parsed(parse, text), ["package"]) : undefined;
  return Array.isArray(locked) ? stringsIn(locked.map((entry) => valueAt(entry, ["name"]))) : [];
}

/** The names of the packages that a file asks for. */
export const packagesIn = (path: string, text: string | undefined): string[] =>
  requirementsIn(path, text).flatMap((requirement) => packageOf(requirement) ?? []);
