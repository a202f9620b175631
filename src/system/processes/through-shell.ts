// The runtime reports death by a real-time signal as exit code 0. A shell in between reports it truly.

import type { Env } from "../runtime.ts";
import { settingTag } from "./limit-tag.ts";

/** A shell drops a name that it cannot assign, such as `spring.profiles.active`, and macOS keeps `DYLD_*` from it. */
const isDropped = (name: string): boolean => !/^[A-Za-z_]\w*$/.test(name) || name.startsWith("DYLD_");

/** How to start `command` from a shell, so that it still gets all of `env`. Pure. */
export function throughShell(command: string[], env: Env, tag?: number): { command: string[]; env: Env } {
  // The values travel in the environment, since every user can read the shell's arguments for as long as it lives.
  const carried = Object.entries(env)
    .filter(([name, value]) => value !== undefined && isDropped(name))
    .map(([name, value], index) => [`PROOFLOOP_CARRIED_${index}`, `${name}=${value}`] as const);
  const words = [...carried.map(([name]) => `-u ${name}`), "--", ...carried.map(([name]) => `"$${name}"`)];
  // env would take a program with = in its path for one more variable.
  const restore = `/usr/bin/env ${words.join(" ")} ${command[0]?.includes("=") ? "nice -n 0 " : ""}`;
  return {
    command: ["/bin/sh", "-c", `${settingTag(tag)}${carried.length > 0 ? restore : ""}"$@"; exit $?`, "sh", ...command],
    env: { ...env, ...Object.fromEntries(carried) },
  };
}
