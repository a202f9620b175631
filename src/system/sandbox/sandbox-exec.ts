// Confines a program on macOS. Written from the profile language's use by other tools, and never run on a Mac.

import { tmpdir } from "node:os";
import { truePath } from "../paths.ts";
import type { Mechanism, Policy } from "./mechanism.ts";
import { type Access, accessAt } from "./rules.ts";

const PROGRAM = "/usr/bin/sandbox-exec";

/** Looking a path up stays allowed in a hidden folder, since the way to a folder inside it leads through it. */
const OPERATIONS: Record<Access, string[]> = {
  none: ["deny file-read-data file-write*"],
  read: ["allow file-read-data", "deny file-write*"],
  write: ["allow file-read-data file-write*"],
};

const LOOPBACK_ONLY = [
  '(deny network-outbound (remote ip "*:*"))',
  '(allow network-outbound (remote ip "localhost:*"))',
];

/** The last line that matches decides. Paths go in as parameters, so that none is read as part of the profile. */
function flagsOf({ rules, loopbackOnly }: Omit<Policy, "own">): string[] {
  const profile = [
    "(version 1)",
    "(allow default)",
    ...rules.flatMap(({ access }, at) => OPERATIONS[access].map((what) => `(${what} (subpath (param "P${at}")))`)),
    '(allow file-write* (subpath "/dev"))',
    ...(loopbackOnly ? LOOPBACK_ONLY : []),
  ];
  return ["-p", profile.join("\n"), ...rules.flatMap(({ path }, at) => ["-D", `P${at}=${path}`])];
}

export const sandboxExec: Mechanism = {
  name: "sandbox-exec",
  probe: (loopbackOnly) => [PROGRAM, ...flagsOf({ rules: [{ path: "/", access: "read" }], loopbackOnly }), "true"],
  confine(policy, start) {
    const lacksTmp = accessAt(policy.rules, truePath(start.env.TMPDIR || tmpdir())) !== "write";
    return {
      ...start,
      command: [PROGRAM, ...flagsOf(policy), ...start.command],
      env: lacksTmp && policy.temporary ? { ...start.env, TMPDIR: policy.temporary } : start.env,
    };
  },
};
