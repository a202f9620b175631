import { existsSync, rmSync } from "node:fs";
import * as v from "valibot";
import { messageOf } from "../system/errors.ts";
import { writeWhole } from "../system/files.ts";
import { jsonText, readJson } from "../system/json.ts";
import { shellWord } from "../system/text.ts";
import { changedFiles, contentOf } from "./content.ts";
import { apiProblem, Description } from "./shapes.ts";
import { trustFile } from "./trust-file.ts";

const Trusted = v.object({
  ...Description.entries,
  path: v.string(),
  hash: v.string(),
  files: v.record(v.string(), v.string()),
});
/** A plugin as it was when the user added it. */
export type Trusted = v.InferOutput<typeof Trusted>;

export const trustedPlugins = (): Trusted[] =>
  readJson(trustFile(), v.object({ plugins: v.array(Trusted) }), "Delete it, and add your plugins again.")?.plugins ??
  [];

export function saveTrusted(plugins: Trusted[]): void {
  if (plugins.length === 0) rmSync(trustFile(), { force: true });
  else writeWhole(trustFile(), jsonText({ plugins }));
}

export interface Objection {
  status: "changed" | "missing" | "incompatible" | "untrusted";
  /** The cause, then the next step. */
  problem: string;
}

export const addAdvice = (path: string): string =>
  `Read it, then trust it with \`proofloop plugin add ${shellWord(path)}\``;

function changeIn(plugin: Trusted): string | undefined {
  try {
    const changed = changedFiles(plugin, contentOf(plugin.path));
    return changed.length > 0 ? changed.slice(0, 5).join(", ") : undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** Why `plugin` may not run now, if it may not. */
export function objectionTo(plugin: Trusted): Objection | undefined {
  if (!existsSync(plugin.path)) {
    const problem = `${plugin.path} is gone. Put it back, or run \`proofloop plugin remove ${plugin.name}\``;
    return { status: "missing", problem };
  }
  const change = changeIn(plugin);
  if (change) {
    return { status: "changed", problem: `it has changed since it was added (${change}). ${addAdvice(plugin.path)}` };
  }
  const problem = apiProblem(plugin.apiVersion);
  return problem ? { status: "incompatible", problem } : undefined;
}
