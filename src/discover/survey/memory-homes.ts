import type { Site } from "./site.ts";

/** Each kind of lasting knowledge, by the names that people give it. A name is matched without case or ending. */
const KINDS = {
  instructions:
    "agents agent claude gemini copilot-instructions instructions conventions cursorrules windsurfrules clinerules rules",
  learnings:
    "learnings lessons lessons-learned gotchas pitfalls solutions troubleshooting known-issues postmortems post-mortems retros retrospectives til",
  notes: "notes memory memory-bank memories knowledge knowledge-base kb wiki journal devlog worklog progress",
  decisions: "adr adrs decisions decision-log decision-records architecture-decisions rfcs architecture design",
  plans: "todo todos plan plans fix-plan implementation-plan roadmap backlog tasks specs",
  runbooks: "runbook runbooks playbook",
  changes: "changelog changes history news release-notes changeset",
};

export interface MemoryHome {
  /** A folder's path ends in a slash. */
  path: string;
  kind: keyof typeof KINDS;
}

const KIND_BY_NAME = new Map(
  Object.entries(KINDS).flatMap(([kind, names]) => names.split(" ").map((name) => [name, kind as MemoryHome["kind"]])),
);

const SHELVES = /^(?:docs?|documentation|\.(?:github|claude|cursor|windsurf|agents?|ai))$/i;
const PROSE = /\.(?:mdx?|mdc|markdown|txt|rst|adoc|org)$/i;

function homeAt(site: Site, shelf: string, name: string): MemoryHome[] {
  const stem = name.replace(PROSE, "").replace(/^\./, "").toLowerCase().replace(/[_ ]/g, "-");
  const [kind, path] = [KIND_BY_NAME.get(stem), shelf + name];
  if (!kind) return [];
  if (!site.stats(path)?.isDirectory()) return [{ path, kind }];
  // A folder called `memory` or `tasks` is as likely to hold code, and an agent's own folder holds its settings.
  const isAgentFolder = kind === "instructions" && !/rules|instructions/.test(stem);
  const entries = site.names(path).filter((entry) => !entry.startsWith("."));
  const holdsProse = shelf !== "" || entries.filter((entry) => PROSE.test(entry)).length * 2 > entries.length;
  return holdsProse && !isAgentFolder ? [{ path: `${path}/`, kind }] : [];
}

/** Where lasting knowledge already lives: at the top of the project, and in its documentation and agent folders. */
export function memoryHomes(site: Site): MemoryHome[] {
  const shelves = site.names().filter((name) => SHELVES.test(name));
  return ["", ...shelves.map((name) => `${name}/`)].flatMap((shelf) =>
    site.names(shelf || ".").flatMap((name) => homeAt(site, shelf, name)),
  );
}
