import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import type { AgentRequest } from "proofloop/sdk";
import * as v from "valibot";
import { isInside } from "./support/paths.ts";
import { homeOf, readSettings } from "./support/trust.ts";

const Rules = v.record(v.string(), v.picklist(["TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST"]));

/** Of the rules that cover the folder, the one with the longest path decides. */
function isTrusted(folder: string, rules: v.InferOutput<typeof Rules>): boolean {
  const [decisive] = Object.entries(rules)
    .filter(([path, level]) => isInside(level === "TRUST_PARENT" ? dirname(path) : path, folder))
    .sort(([one], [other]) => other.length - one.length);
  return decisive !== undefined && decisive[1] !== "DO_NOT_TRUST";
}

/** Trusts the copy of a trusted checkout. With `--skip-trust` alone, Gemini CLI ignores the project's settings. */
export function trustVariables({ checkout, env }: AgentRequest): Record<string, string> {
  if (!checkout || env.GEMINI_CLI_TRUST_WORKSPACE) return {};
  const file =
    env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(env.GEMINI_CLI_HOME || homeOf(env), ".gemini/trustedFolders.json");
  return isTrusted(checkout, readSettings(file, parse, Rules) ?? {}) ? { GEMINI_CLI_TRUST_WORKSPACE: "true" } : {};
}
