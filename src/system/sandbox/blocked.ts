// Reads from a program's complaint what the sandbox kept it from doing. The system itself tells nobody.

import { accessSync, constants, existsSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { isBelow, truePath } from "../paths.ts";
import { oneLine, plain } from "../text.ts";
import type { Mechanism, Policy } from "./mechanism.ts";
import { accessAt } from "./rules.ts";

const DENIED: Record<Mechanism["name"], RegExp> = {
  bubblewrap: /read-only file ?system|\bEROFS\b/i,
  landlock: /permission denied|\bEACCES\b|AccessDenied/i,
  "sandbox-exec": /operation not permitted|\bEPERM\b/i,
};
const OFFLINE = /network is unreachable|ENETUNREACH|EAI_AGAIN|could not resolve host|failure in name resolution/i;
const PRIVILEGED =
  /"no new privileges" flag|^sudo: .*(?:must be owned by uid 0|effective uid is not 0)|^bwrap: |sandbox_apply: |^(?:unshare|u?mount): .*(?:not permitted|permission denied)/;

/** Text in quotes, what stands between a slash and a colon, and each word. Only the first two may have spaces. */
const NAMES = [/['"`‘]([^'"`’]+)['"`’]/g, /(?<=\s)(\/[^:'"]*):/g, /([^\s'"`‘’():,=]+)/g];

function deniedPath(line: string, cwd: string, { rules }: Policy, mechanism: Mechanism["name"]): string | undefined {
  const isDenied = (path: string): boolean =>
    accessAt(rules, path) === "read" ||
    (mechanism === "landlock" &&
      !existsSync(path) &&
      rules.some((rule) => rule.access !== "write" && isBelow(nearest(path), rule.path)));
  // The line may start with the program's own path, so the last one counts.
  for (const pattern of NAMES) {
    const paths = [...line.matchAll(pattern)].map(([, name = ""]) => truePath(resolve(cwd, name)));
    const found = paths.findLast(isDenied);
    if (found) return found;
  }
  return undefined;
}

const nearest = (path: string): string => (existsSync(path) ? path : nearest(dirname(path)));

function userMayWrite(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function blockedAt(raw: string, cwd: string, policy: () => Policy, mechanism: Mechanism["name"]): string | undefined {
  const line = plain(raw).slice(0, 1000).replaceAll("\0", "");
  if (PRIVILEGED.test(line))
    return "The sandbox allows no sudo, no mount and no second sandbox of this kind. To allow them, set `workspace.sandbox: off`.";
  if (OFFLINE.test(line) && policy().loopbackOnly)
    return "The sandbox gives a check only a loopback of its own. To allow the network, set `workspace.sandbox: auto`.";
  if (!DENIED[mechanism].test(line)) return undefined;
  const path = deniedPath(line, cwd, policy(), mechanism);
  if (!path || !userMayWrite(nearest(path))) return undefined;
  const blocked = `The sandbox blocked a write to ${oneLine(path, 300)}.`;
  const folder = nearest(path);
  const isAboveRule = policy().rules.some((rule) => rule.access !== "write" && isBelow(folder, rule.path));
  if (mechanism === "landlock" && isAboveRule)
    return `${blocked} Landlock allows no new entry directly in ${oneLine(folder, 300)}. Create it beforehand, install bubblewrap, or set \`workspace.sandbox: off\`.`;
  // To allow all of the home folder or the checkout would undo the sandbox.
  const isTooWide = folder !== path && policy().named?.some((named) => isBelow(folder, named));
  const entry = join(folder, relative(folder, path).split(sep)[0] ?? "");
  const step = isTooWide ? `create ${oneLine(entry, 300)} and add it` : `add ${oneLine(folder, 300)}`;
  return `${blocked} To allow it, ${step} to \`workspace.writable\`.`;
}

/** A complaint that does not show its file, as SQLite's never do. */
function isVague(output: string, policy: () => Policy, mechanism: Mechanism["name"]): boolean {
  if (/readonly database/.test(output) || (mechanism === "bubblewrap" && DENIED.bubblewrap.test(output))) return true;
  return /unable to open database file/.test(output) && accessAt(policy().rules, "/") !== "write";
}

/** The last complaint counts, since a tool goes on after one that does not matter, such as about its cache. */
export function blockedIn(
  output: string,
  cwd: string,
  policy: () => Policy,
  mechanism: Mechanism["name"],
): string | undefined {
  for (const line of output.split("\n").reverse()) {
    const blocked = blockedAt(line, cwd, policy, mechanism);
    if (blocked) return blocked;
  }
  return isVague(output, policy, mechanism)
    ? "The sandbox may have blocked a write, but the output does not show where. To allow one, add its folder to `workspace.writable`."
    : undefined;
}
