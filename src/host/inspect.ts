import { existsSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { messageOf, Refusal } from "../system/errors.ts";
import { type Content, contentOf } from "./content.ts";
import { inPlugin } from "./session.ts";
import { Description, pluginOf } from "./shapes.ts";
import type { Trusted } from "./trust.ts";

const ENTRIES = ["plugin", "index"].flatMap((stem) => ["ts", "mts", "js", "mjs"].map((ending) => `${stem}.${ending}`));

/** The plugin's file, given that or its folder. */
export function entryOf(path: string): string {
  const next = "Name a plugin's file, or a folder with a plugin.ts. `proofloop plugin new NAME` writes one.";
  if (!existsSync(path)) throw new Refusal(`${path} does not exist.`, next);
  const file = statSync(path).isDirectory() ? ENTRIES.map((name) => join(path, name)).find(existsSync) : path;
  if (!file || !/\.[cm]?[jt]s$/i.test(file)) throw new Refusal(`${path} is no plugin.`, next);
  return realpathSync(file);
}

/** Loads the plugin at `path` in a process of its own, and returns what it is and what it provides. */
export async function inspect(path: string): Promise<Trusted> {
  const file = entryOf(path);
  const blame = (problem: string): Refusal =>
    new Refusal(`The plugin ${file} cannot be used: ${problem.replace(/\.$/, "")}.`);
  let content: Content;
  try {
    content = contentOf(file);
  } catch (error) {
    throw blame(messageOf(error));
  }
  const plugin = await inPlugin(file, blame, async ({ exported }) => pluginOf(exported));
  return { ...v.parse(Description, JSON.parse(JSON.stringify(plugin))), path: file, ...content };
}
