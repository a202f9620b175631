// A manifest both builds a project and says how it is checked. Only the second part is pinned. Pure.

import { isDeepStrictEqual } from "node:util";
import { parse, stringify } from "smol-toml";
import { isTable, type Table, valueAt } from "../system/tables.ts";

const JSON_FORMAT = {
  parse: (text: string): Table => JSON.parse(text),
  stringify: (value: Table): string => JSON.stringify(value, null, 2),
};
const TOML_FORMAT = { parse, stringify };

const JUDGE_KEYS = new Map(
  Object.entries({
    "package.json": "scripts config jest mocha ava tap c8 nyc xo standard eslintConfig eslintIgnore prettier",
    "composer.json": "scripts",
    "Cargo.toml": `test lints lib.test lib.doctest lib.harness package.autotests profile.test workspace.lints
      workspace.default-members`,
    "pyproject.toml": `tool.pytest tool.coverage tool.tox tool.ruff tool.mypy tool.pyright tool.pylint tool.black
      tool.poe tool.pdm.scripts tool.hatch.envs`,
  }),
);

export const isManifest = (name: string): boolean => JUDGE_KEYS.has(name);

function withValue(table: unknown, [key = "", ...rest]: string[], value: unknown): Table {
  const { [key]: old, ...others } = isTable(table) ? table : {};
  const next = rest.length > 0 ? withValue(old, rest, value) : value;
  return next === undefined ? others : { ...others, [key]: next };
}

/** The manifest `body`, with the settings for checks that `judge` has. One that cannot be read is left as it is. */
export function withJudgeKeys(name: string, body: string, judge: string): string {
  const format = name.endsWith(".json") ? JSON_FORMAT : TOML_FORMAT;
  let own: Table;
  let pinned: Table;
  try {
    [own = {}, pinned = {}] = [body, judge].map((text) => (text ? format.parse(text.replace(/^\uFEFF/, "")) : {}));
  } catch {
    return body;
  }
  const differing = (JUDGE_KEYS.get(name) ?? "")
    .split(/\s+/)
    .map((key) => key.split("."))
    .filter((keys) => !isDeepStrictEqual(valueAt(own, keys), valueAt(pinned, keys)));
  if (differing.length === 0) return body;
  return format.stringify(differing.reduce((table, keys) => withValue(table, keys, valueAt(pinned, keys)), own));
}
