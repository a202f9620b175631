import { existsSync } from "node:fs";
import { once } from "../once.ts";
import { truePath } from "../paths.ts";
import { blockedIn } from "./blocked.ts";
import type { Mechanism, Policy, Start } from "./mechanism.ts";
import { simplified } from "./rules.ts";

/** A policy, and the mechanism that enforces it. */
export interface Sandbox {
  confine(start: Start): Start;
  /** What the sandbox blocked and which key allows it, if a program's output shows that. */
  explain(output: string, cwd: string): string | undefined;
}

export function sandboxOf(mechanism: Mechanism, given: Policy): Sandbox {
  function now(): Policy {
    const rules = given.rules.flatMap(({ path, access }) => (existsSync(path) ? { path: truePath(path), access } : []));
    return { ...given, own: truePath(given.own), rules: simplified(rules), named: rules.map(({ path }) => path) };
  }
  return {
    confine: (start) => mechanism.confine(now(), start),
    explain: (output, cwd) => blockedIn(output, cwd, once(now), mechanism.name),
  };
}
