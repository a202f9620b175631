import * as v from "valibot";
import { messageOf } from "../system/errors.ts";
import { readTextIfPresent } from "../system/files.ts";
import { isTable, valueAt } from "../system/tables.ts";
import { parseSettings } from "./settings.ts";
import { type Source, sourcesOf } from "./sources.ts";

const text = v.pipe(v.union([v.string(), v.number(), v.boolean()]), v.transform(String));
const texts = v.optional(v.record(v.string(), text), {});
const maybe = v.optional(v.string());

/** The fields of all the agents' dialects. */
const Entry = v.object({
  ...v.entriesFromList(["type", "url", "httpUrl", "cwd", "bearer_token_env_var"], maybe),
  ...v.entriesFromList(["env", "environment", "headers", "http_headers", "env_http_headers"], texts),
  ...v.entriesFromList(["enabled", "disabled"], v.optional(v.boolean())),
  command: v.optional(v.union([v.string(), v.array(text)]), []),
  args: v.optional(v.array(text), []),
});

export interface Item extends Pick<Source, "agent" | "scope" | "file"> {
  name: string;
  enabled: boolean;
}

/** Holds secrets: print only what `shownInventory` makes of it. */
export interface Server extends Item {
  transport: "stdio" | "http" | "sse";
  /** The command's words, or the URL alone. */
  target: string[];
  cwd?: string;
  env: Record<string, string>;
  headers: Record<string, string>;
}

export interface Inventory {
  servers: Server[];
  plugins: Item[];
  read: string[];
  absent: string[];
  problems: { file: string; problem: string }[];
}

function serverOf({ agent, scope, file }: Source, name: string, value: unknown): Server | string {
  const parsed = v.safeParse(Entry, value);
  if (!parsed.success) return `server "${name}" has an invalid ${parsed.issues[0].path?.[0].key ?? "entry"}`;
  const entry = parsed.output;
  const url = entry.httpUrl ?? entry.url;
  const command = [entry.command].flat();
  if (!url && !command[0]) return `server "${name}" has no command and no URL`;
  const fromEnv = Object.entries(entry.env_http_headers).map(([header, variable]) => [header, `\${${variable}}`]);
  if (entry.bearer_token_env_var) fromEnv.push(["Authorization", `Bearer \${${entry.bearer_token_env_var}}`]);
  return {
    name,
    agent,
    scope,
    file,
    enabled: entry.enabled !== false && !entry.disabled,
    transport: !url ? "stdio" : entry.type === "sse" || (!entry.type && url.endsWith("/sse")) ? "sse" : "http",
    target: url ? [url] : [...command, ...entry.args],
    cwd: entry.cwd,
    env: { ...entry.env, ...entry.environment },
    headers: { ...entry.headers, ...entry.http_headers, ...Object.fromEntries(fromEnv) },
  };
}

/** Plugins come as a table of switches, a list of names, or one extension's own name. */
function pluginsIn(value: unknown): [string, boolean][] {
  if (isTable(value))
    return Object.entries(value).map(([name, on]) => [name, (isTable(on) ? on.enabled : on) !== false]);
  return [value].flat(2).flatMap((name) => (typeof name === "string" ? [[name, true]] : []));
}

/** Reads the settings of every agent. Starts nothing and connects to nothing. */
export function inventoryOf(project: string): Inventory {
  const found: Inventory = { servers: [], plugins: [], read: [], absent: [], problems: [] };
  // In the home folder, a project's file is the user's too.
  for (const source of new Map(sourcesOf(project).map((each) => [each.file, each])).values()) {
    const { agent, scope, file } = source;
    try {
      const content = readTextIfPresent(file, 64_000_000);
      const settings = parseSettings(file, content ?? "");
      (content === undefined ? found.absent : found.read).push(file);
      for (const keys of source.servers) {
        const table = valueAt(settings, keys) ?? {};
        const servers = isTable(table)
          ? Object.entries(table).map(([name, value]) => serverOf(source, name, value))
          : [`${keys.at(-1)} is not an object`];
        for (const server of servers) {
          if (typeof server === "string") found.problems.push({ file, problem: server });
          else found.servers.push(server);
        }
      }
      for (const [name, enabled] of pluginsIn(source.plugins && settings[source.plugins])) {
        found.plugins.push({ name, agent, scope, file, enabled });
      }
    } catch (error) {
      found.problems.push({ file, problem: messageOf(error) });
    }
  }
  return found;
}
