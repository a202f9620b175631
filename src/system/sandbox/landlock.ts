// Confines a program with the kernel alone. This program starts again, takes on the rules, and becomes the other.

import { tmpdir } from "node:os";
import { isBelow, truePath } from "../paths.ts";
import { selfCommand } from "../runtime.ts";
import type { Mechanism } from "./mechanism.ts";
import { isWithin, type Rule } from "./rules.ts";

const launcher = (rules: Rule[]): string[] => [...selfCommand(), "--landlock", JSON.stringify(rules)];

export const landlock: Mechanism = {
  name: "landlock",
  probe(loopbackOnly) {
    if (loopbackOnly) return "it cannot keep a check on loopback";
    return process.versions.bun ? launcher([]) : "this runtime cannot call it";
  },
  confine({ rules, own, temporary }, start) {
    // Landlock can only allow, so no new file can be made directly in a folder that has a restriction below it.
    const possible = rules.filter(({ path }) => !isBelow(own, path));
    const tmp = truePath(start.env.TMPDIR || tmpdir());
    const lacksTmp = possible.some(
      ({ path, access }) => access !== "write" && (isWithin(tmp, path) || isWithin(path, tmp)),
    );
    const devices: Rule[] = [{ path: "/dev", access: "write" }];
    return {
      ...start,
      command: [...launcher([...devices, ...possible]), ...start.command],
      env: lacksTmp && temporary ? { ...start.env, TMPDIR: temporary } : start.env,
    };
  },
};
