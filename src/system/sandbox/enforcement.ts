// Finds the mechanism that works on this machine, by trying each.

import { spawnSync } from "node:child_process";
import { OFF_TERMINAL } from "../terminal.ts";
import { oneLine } from "../text.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { landlock } from "./landlock.ts";
import type { Mechanism } from "./mechanism.ts";
import { sandboxExec } from "./sandbox-exec.ts";

const MECHANISMS: Partial<Record<NodeJS.Platform, Mechanism[]>> = {
  linux: [bubblewrap, landlock],
  darwin: [sandboxExec],
};

export interface Enforcement {
  mechanism?: Mechanism;
  /** Why each better one does not work. */
  obstacles: string[];
}

function obstacleTo(mechanism: Mechanism, loopbackOnly: boolean): string | undefined {
  const probe = mechanism.probe(loopbackOnly);
  if (typeof probe === "string") return probe;
  const [program = "", ...args] = probe;
  const { status, stderr, error } = spawnSync(program, args, { ...OFF_TERMINAL, encoding: "utf8", timeout: 30_000 });
  return status === 0 ? undefined : oneLine(stderr || error?.message || `it exited ${status}`, 200).replace(/\.$/, "");
}

function find(loopbackOnly: boolean): Enforcement {
  const obstacles: string[] = [];
  for (const mechanism of MECHANISMS[process.platform] ?? []) {
    const obstacle = obstacleTo(mechanism, loopbackOnly);
    if (!obstacle) return { mechanism, obstacles };
    obstacles.push(`${mechanism.name}: ${obstacle}`);
  }
  return { obstacles: obstacles.length > 0 ? obstacles : ["Proofloop has no sandbox for this operating system"] };
}

const found = new Map<boolean, Enforcement>();

/** `loopbackOnly` asks for one that can also cut a program off from the network. */
export function enforcement(loopbackOnly: boolean): Enforcement {
  const result = found.get(loopbackOnly) ?? find(loopbackOnly);
  found.set(loopbackOnly, result);
  return result;
}
