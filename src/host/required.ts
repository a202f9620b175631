import { existsSync } from "node:fs";
import { Refusal } from "../system/errors.ts";
import { contentOf } from "./content.ts";
import { entryOf } from "./inspect.ts";
import { addAdvice, objectionTo, trustedPlugins } from "./trust.ts";

function hashOf(file: string): string | undefined {
  try {
    return contentOf(file).hash;
  } catch {
    // Adding it says what is wrong with it.
    return undefined;
  }
}

/** The hashes of the added plugins that a contract means by `path`. */
export function addedAs(path: string): string[] {
  if (!existsSync(path)) return [];
  const file = entryOf(path);
  const hash = hashOf(file);
  return trustedPlugins().flatMap((plugin) => (plugin.path === file || plugin.hash === hash ? plugin.hash : []));
}

/** Refuses unless the user trusts the plugin at `path`, which a contract names as `written`. Runs none of it. */
export function requireTrusted(path: string, written: string): void {
  const needs = `The contract needs the plugin ${written}`;
  if (!existsSync(path))
    throw new Refusal(
      `${needs}, which does not exist.`,
      "Correct `plugins`. Its paths start at the contract's folder.",
    );
  const [file, trusted] = [entryOf(path), trustedPlugins()];
  const hash = hashOf(file);
  // The same content may have been added from another clone.
  if (trusted.some((plugin) => plugin.hash === hash && !objectionTo(plugin))) return;
  const added = trusted.find((plugin) => plugin.path === file);
  const problem = added ? objectionTo(added)?.problem : `you have not added it. ${addAdvice(file)}`;
  if (problem) throw new Refusal(`${needs}, and ${problem}.`);
}
