import { tmpdir } from "node:os";
import type { Abilities } from "proofloop/sdk";
import { versionOf } from "../system/processes/version.ts";
import { which } from "../system/processes/which.ts";
import { provided } from "./registry.ts";

export interface AgentListing {
  name: string;
  plugin: string;
  /** Null where the contract has to name the program. */
  program: string | null;
  installed: boolean | null;
  path: string | null;
  version: string | null;
  abilities: Abilities;
}

const VERSION = /\d{1,9}\.\d{1,9}[\w.+-]{0,40}/;
const VERSION_TIME_MS = 30_000;

/** Every adapter, and whether its program is on PATH. */
export async function installedAgents(): Promise<AgentListing[]> {
  const listings = (await provided("agents")).map(async ({ member: { name, program, abilities = {} }, plugin }) => {
    const path = (program && which(program, process.cwd())) || null;
    // Some agents read a project's settings even for this.
    const version = path && ((await versionOf(path, VERSION, { cwd: tmpdir(), timeoutMs: VERSION_TIME_MS })) ?? null);
    return {
      name,
      plugin: plugin.name,
      program: program ?? null,
      installed: program ? !!path : null,
      path,
      version,
      abilities,
    };
  });
  return Promise.all(listings);
}
