import { tmpdir } from "node:os";
import type { Abilities } from "proofloop/sdk";
import { supervise } from "../system/supervise.ts";
import { which } from "../system/which.ts";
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

const VERSION_TIME_MS = 30_000;

async function versionOf(path: string): Promise<string | null> {
  let version: string | undefined;
  const { code } = await supervise({
    command: [path, "--version"],
    // Some agents read a project's settings even for this.
    cwd: tmpdir(),
    timeoutMs: VERSION_TIME_MS,
    onLine(line, stream) {
      if (stream === "stdout") version ??= line.match(/\d{1,9}\.\d{1,9}[\w.+-]{0,40}/)?.[0];
    },
  });
  return (code === 0 && version) || null;
}

/** Every adapter, and whether its program is on PATH. */
export async function installedAgents(): Promise<AgentListing[]> {
  const listings = (await provided("agents")).map(async ({ member: { name, program, abilities = {} }, plugin }) => {
    const path = (program && which(program, process.cwd())) || null;
    const version = path && (await versionOf(path));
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
