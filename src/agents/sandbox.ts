// The sandbox of one agent call.

import { join } from "node:path";
import type { Launch } from "proofloop/sdk";
import type { Contract } from "../contract/schema.ts";
import type { Paths } from "../system/loop-paths.ts";
import type { Env } from "../system/runtime.ts";
import { rulesFor } from "../system/sandbox/rules.ts";
import type { Sandbox } from "../system/sandbox/sandbox.ts";
import type { Folder } from "../workspace/folder.ts";
import { holdoutFiles } from "../workspace/sandbox/holdouts.ts";

interface Call {
  role: string;
  as?: string;
  folder: Pick<Folder, "directory" | "sandbox">;
  /** A file in the loop's home that the prompt points to. */
  handed?: string;
}

/** `own` are the folders that the core has made for this call. */
export async function agentSandbox(
  { role, as, folder, handed }: Call,
  { contract, paths }: { contract: Contract; paths: Paths },
  { sandbox, state, env }: Pick<Launch, "sandbox" | "state"> & { env?: Env },
  own: string[],
): Promise<Sandbox | undefined> {
  if (sandbox === "own") return undefined;
  const isMaker = role === "maker" && as !== "planner";
  const rules = [
    ...rulesFor("write", own),
    ...rulesFor("read", [handed && join(paths.home, handed)]),
    ...rulesFor("none", isMaker ? await holdoutFiles(contract, paths, folder.directory) : []),
  ];
  return folder.sandbox({ kind: isMaker ? "maker" : "reviewer", rules, state, env, narrow: sandbox === "narrow" });
}
