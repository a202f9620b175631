import { withoutCredentials } from "../system/addresses.ts";
import type { Inventory, Item, Server } from "./inventory.ts";

const HIDDEN = "[redacted]";
const SECRET_FLAG =
  /key|token|secret|pass|pwd|auth|cred|bearer|header|cookie|session|dsn|conn|env|user|pat$|^-[Hekptua]$/i;
const TOKEN_PREFIX = /^(?:[spr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox.-|AKIA|AIza|eyJ|hf_|sbp_)/;

const looksRandom = (word: string): boolean =>
  TOKEN_PREFIX.test(word) ||
  word.split(/[^\w+-]/).some((run) => run.length >= 16 && (/\d/.test(run) || /[a-z][A-Z]/.test(run)));

function hideUrl(word: string): string {
  const start = word.indexOf("://") + 3;
  const [address = ""] = word.split(/[;\s]/, 1);
  // A password may hold the very characters that end an address, so a later `@` leaves nothing certain.
  const bare = word.includes("@", address.length) ? undefined : withoutCredentials(address);
  if (bare === undefined) return word.slice(0, start) + HIDDEN;
  const [host, ...path] = bare.slice(start).split("/");
  return word.slice(0, start) + [host, ...path.map((part) => (looksRandom(part) ? HIDDEN : part))].join("/");
}

/** A word is shown only if it is plainly a name, a flag, a path or an address. */
function hideWord(word: string): string {
  if (/^[\w+:.-]{1,30}:\/\//.test(word)) return hideUrl(word);
  const [assignment] = /^[\w.-]{1,40}=(?=[^=])/.exec(word) ?? [];
  if (assignment) return looksRandom(assignment) ? HIDDEN : assignment + HIDDEN;
  if (/^-[pHu][^-]/.test(word) || /[^\w@./\\~${}+-]/.test(word.replace(/^[A-Z]:\\/, ""))) return HIDDEN;
  if (!/^[.~$]|^\/[a-zA-Z]{1,12}\/|^[A-Z]:\\/.test(word)) return looksRandom(word) ? HIDDEN : word;
  return word.replace(/[^/\\]+/g, (part) => (looksRandom(part) ? HIDDEN : part));
}

export const hideWords = (words: string[]): string[] =>
  words.map((word, index) => {
    const before = words[index - 1] ?? "";
    return /^-[^=]+$/.test(before) && SECRET_FLAG.test(before) && !word.startsWith("--") ? HIDDEN : hideWord(word);
  });

export interface Shown extends Item, Pick<Server, "transport" | "target"> {
  env: string[];
  headers: string[];
}

/** What may be printed of a server: of its variables and headers, only the names. */
const shown = ({ cwd: _cwd, target, env, headers, ...rest }: Server): Shown => ({
  ...rest,
  target: hideWords(target),
  env: Object.keys(env),
  headers: Object.keys(headers),
});

export type ShownInventory = Omit<Inventory, "servers"> & { servers: Shown[] };

/** A plugin may be named by an address, with a token in it. */
export const shownInventory = (inventory: Inventory): ShownInventory => ({
  ...inventory,
  servers: inventory.servers.map(shown),
  plugins: inventory.plugins.map((plugin) =>
    plugin.name.includes(":") ? { ...plugin, name: hideWord(plugin.name) } : plugin,
  ),
});

/** Takes all that `shown` withholds out of what the server itself says, whole or in pieces. */
export function scrubberFor({ target, env, headers }: Server): (text: string) => string {
  const visible = hideWords(target);
  const withheld = [
    ...target.filter((word, index) => word !== visible[index]),
    ...Object.values({ ...env, ...headers }),
  ];
  const pieces = withheld.flatMap((value) => value.split(/[\s=&?:;@/"',#]+/));
  const printed = visible.join(" ");
  const secrets = [...withheld, ...pieces.filter((piece) => !printed.includes(piece))]
    .filter((secret) => secret.length >= 4)
    .sort((a, b) => b.length - a.length);
  return (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text);
}
