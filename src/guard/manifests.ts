// A manifest both builds a project and says how it is checked. Only the second part is pinned. Pure.

import { isDeepStrictEqual } from "node:util";
import type { Manifest, Runner } from "proofloop/sdk";
import { parse, stringify } from "smol-toml";
import { allRunners, builtInRunners } from "../host/runners.ts";
import { once } from "../system/once.ts";
import { isTable, type Table, valueAt } from "../system/tables.ts";
import { withPartsOf } from "./manifest-parts.ts";
import { runnerMatcher } from "./runner-globs.ts";

const JSON_FORMAT = {
  parse: (text: string): Table => JSON.parse(text),
  stringify: (value: Table): string => JSON.stringify(value, null, 2),
};
const TOML_FORMAT = { parse, stringify };

/** Finds what `runners` declare of a file's name. */
function finder(runners: Runner[]): (name: string) => Manifest[] {
  const all = runners.flatMap(({ manifests = [] }) =>
    manifests.map((manifest) => ({ manifest, matches: runnerMatcher(manifest.files) })),
  );
  const isAny = runnerMatcher(all.flatMap(({ manifest }) => manifest.files));
  return (name) => (isAny(name) ? all.flatMap(({ manifest, matches }) => (matches(name) ? manifest : [])) : []);
}
const [findBuiltIn, findAny] = [once(() => finder(builtInRunners())), once(() => finder(allRunners()))];

export const builtInManifest = (name: string): Manifest | undefined => findBuiltIn()(name)[0];

export const isManifest = (name: string): boolean => findAny()(name).length > 0;

function withValue(table: unknown, [key = "", ...rest]: string[], value: unknown): Table {
  const { [key]: old, ...others } = isTable(table) ? table : {};
  const next = rest.length > 0 ? withValue(old, rest, value) : value;
  return next === undefined ? others : { ...others, [key]: next };
}

/** A file that cannot be read is left as it is. */
function withKeysOf(name: string, body: string, judge: string, keys: string[]): string {
  const format = name.endsWith(".json") ? JSON_FORMAT : TOML_FORMAT;
  let own: Table;
  let pinned: Table;
  try {
    [own = {}, pinned = {}] = [body, judge].map((text) => (text ? format.parse(text.replace(/^\uFEFF/, "")) : {}));
  } catch {
    return body;
  }
  const differing = keys
    .map((key) => key.split("."))
    .filter((path) => !isDeepStrictEqual(valueAt(own, path), valueAt(pinned, path)));
  if (differing.length === 0) return body;
  return format.stringify(differing.reduce((table, path) => withValue(table, path, valueAt(pinned, path)), own));
}

/** The manifest `body`, with the settings for checks that `judge` has. */
export function withJudgeKeys(name: string, body: string, judge: string): string {
  const manifests = findAny()(name);
  const keys = manifests.flatMap(({ keys = [] }) => keys);
  return manifests.reduce(
    (text, manifest) => (manifest.parts ? withPartsOf(text, judge, manifest) : text),
    keys.length > 0 ? withKeysOf(name, body, judge, keys) : body,
  );
}
