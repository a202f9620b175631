import { realpathSync } from "node:fs";
import { basename, dirname } from "node:path";
import { glob } from "tinyglobby";
import { readText } from "../system/files.ts";
import { MEMBER_KINDS } from "./members.ts";
import { addAdvice, type Objection, objectionTo, type Trusted, trustedPlugins } from "./trust.ts";

export interface Listed {
  name: string;
  path: string;
  status: "trusted" | Objection["status"];
  /** Why it is not run. */
  problem?: string;
  version?: string;
  hash?: string;
  /** The names of its members, as they were when it was added. */
  detectors?: string[];
  agents?: string[];
  rubrics?: string[];
  lists?: string[];
  runners?: string[];
}

const SCRIPTS = "*.{ts,mts,js,mjs}";
const SIGNS = [
  /(?:^|; ?)export default\b/m,
  /\bapiVersion\b/,
  /["']proofloop\/sdk["']|\b(?:detectors|rubrics|lists|runners): ?\[/,
];
const FILE_LIMIT = 5000;
const SEARCH = { dot: true, absolute: true, deep: 4, followSymbolicLinks: false };
const ELSEWHERE = ["**/{node_modules,.git,fixtures,vendor,dist,target}/**", ".proofloop/*/worktree/**"];

export function listed(plugin: Trusted, objection?: Objection): Listed {
  const { name, version, hash, path } = plugin;
  const members = MEMBER_KINDS.map((kind) => [kind, plugin[kind].map((member) => member.name)]);
  return { name, version, hash, path, status: "trusted", ...objection, ...Object.fromEntries(members) };
}

/** What `file` calls itself, if it looks like a plugin. Reads it and runs none of it. */
function apparentName(file: string): string | undefined {
  try {
    const text = readText(file, 500_000);
    if (!SIGNS.every((sign) => sign.test(text))) return undefined;
    const name = text.slice(text.indexOf("export default")).match(/\bname: ?["']([\w@./-]{1,64})["']/)?.[1];
    return name ?? basename(dirname(file));
  } catch {
    return undefined;
  }
}

/** The plugins that the user added, then those that merely lie in `project`, up to four folders deep. */
export async function listPlugins(project: string): Promise<Listed[]> {
  const added = trustedPlugins().map((plugin) => listed(plugin, objectionTo(plugin)));
  const files = await glob(`**/${SCRIPTS}`, { ...SEARCH, cwd: project, ignore: ELSEWHERE });
  const nearest = files
    .sort()
    .sort((a, b) => a.split("/").length - b.split("/").length)
    .slice(0, FILE_LIMIT);
  const lying = nearest.flatMap((file): Listed[] => {
    const name = apparentName(file);
    if (!name || added.some(({ path }) => path === realpathSync(file))) return [];
    return [{ name, path: file, status: "untrusted", problem: `it was never added. ${addAdvice(file)}` }];
  });
  return [...added, ...lying];
}
