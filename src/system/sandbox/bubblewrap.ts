// Confines a program with mounts of its own. It keeps the system's process ids, so it is supervised like any other.

import { isFile } from "../files.ts";
import { truePath } from "../paths.ts";
import { which } from "../processes/which.ts";
import type { Mechanism, Policy, Start } from "./mechanism.ts";
import { accessAt, type Rule } from "./rules.ts";

/** With these, root could undo a mount or go around it. It keeps the rest, so that a server can still change its user. */
const DROPPED = ["SYS_ADMIN", "SYS_PTRACE", "DAC_READ_SEARCH", "SYS_MODULE", "SYS_RAWIO"];

const program = (): string | undefined => which("bwrap", "/");

function mountOf({ path, access }: Rule): string[] {
  if (access !== "none") return [access === "read" ? "--ro-bind" : "--dev-bind", path, path];
  return isFile(path) ? ["--ro-bind", "/dev/null", path] : ["--tmpfs", path];
}

/** Many programs write /tmp whatever TMPDIR says, so they get their own. What they are told of in the real one stays readable. */
function ownTmp({ named = [], temporary }: Policy, { command, env }: Start): string[] {
  const tmp = truePath("/tmp");
  const told = [...named, ...command, ...Object.values(env)].join("\n");
  const entries = new Set([...told.matchAll(/(?<![\w./-])\/tmp\/([^\s/:;,'"]+)/g)].map(([, name]) => `${tmp}/${name}`));
  return [
    ...(temporary ? ["--bind", temporary, tmp] : ["--tmpfs", tmp]),
    ...[...entries].filter((entry) => !/\/\.\.?$/.test(entry)).flatMap((entry) => ["--ro-bind-try", entry, entry]),
  ];
}

function confine(policy: Policy, start: Start): Start {
  const { rules, loopbackOnly } = policy;
  const isClosed = accessAt(rules, "/") !== "write";
  const lacksTmp = isClosed && accessAt(rules, truePath("/tmp")) !== "write";
  const flags = [
    ...(isClosed
      ? ["--ro-bind", "/", "/", "--dev-bind", "/dev", "/dev", "--bind", "/proc", "/proc"]
      : ["--dev-bind", "/", "/"]),
    ...(lacksTmp ? ownTmp(policy, start) : []),
    ...rules.filter(({ path }) => path !== "/").flatMap(mountOf),
    // Only now, since what may be reached inside a hidden folder needs a place to be mounted on.
    ...rules.flatMap(({ path, access }) => (access === "none" && !isFile(path) ? ["--remount-ro", path] : [])),
    ...(loopbackOnly ? ["--unshare-net"] : []),
    ...(process.getuid?.() === 0 ? DROPPED.flatMap((name) => ["--cap-drop", `CAP_${name}`]) : []),
  ];
  const { TMPDIR } = start.env;
  const keepsTmpdir = !TMPDIR || accessAt(rules, truePath(TMPDIR)) === "write";
  return {
    ...start,
    command: [program() ?? "bwrap", ...flags, "--chdir", start.cwd, "--", ...start.command],
    env: keepsTmpdir ? start.env : { ...start.env, TMPDIR: "/tmp" },
  };
}

export const bubblewrap: Mechanism = {
  name: "bubblewrap",
  probe(loopbackOnly) {
    const found = program();
    const start = { command: [found ?? "", "--version"], cwd: "/", env: {} };
    return found ? confine({ rules: [], own: "/", loopbackOnly }, start).command : "bwrap is not installed";
  },
  confine,
};
