// Diffs for a reader: bounded, without secrets, and saying what they leave out. It changes nothing in the repository.

import { basename } from "node:path";
import type { Git } from "../../system/git.ts";
import { isEnvFile } from "../../system/secret-files.ts";
import type { Redact } from "../../system/secrets.ts";
import { WHOLE_TREES } from "./raw-diff.ts";

const LIMITS = { line: 400, linesPerFile: 300, filesListed: 50, perDiff: 150_000, overall: 600_000 };
/** What a line costs a page beyond its characters. */
const LINE_WEIGHT = 30;
/** git names a larger file without comparing it. */
const DIFF_TREE = [
  "-c",
  "core.bigFileThreshold=2m",
  "--literal-pathspecs",
  "diff-tree",
  ...WHOLE_TREES,
  "-M",
  "-z",
  "--numstat",
];

/** Two trees, or refs that hold them. */
export interface Span {
  from: string;
  to: string;
}

export interface FileDiff {
  path: string;
  renamedFrom?: string;
  added: number;
  removed: number;
  /** The start of the patch, without the lines that name the file. */
  lines: string[];
  linesLeftOut: number;
  /** Why it has no lines. */
  withheld?: "binary" | "secret" | "no-room";
}

export interface Diff {
  /** git no longer has one of the trees. */
  gone: boolean;
  changed: number;
  added: number;
  removed: number;
  /** The first of the changed files. */
  files: FileDiff[];
}

/** The records of `--numstat -z`, and the patch that may follow them. */
function readOutput(output: string): { files: FileDiff[]; patch: string } {
  const files: FileDiff[] = [];
  let end = 0;
  for (const match of output.matchAll(/([\d-]+)\t([\d-]+)\t(?:\0([^\0]+)\0)?([^\0]+)\0/gy)) {
    const [record, added, removed, renamedFrom, path = ""] = match;
    const secret = [path, renamedFrom ?? ""].some((name) => isEnvFile(basename(name)));
    const withheld = secret ? "secret" : added === "-" ? "binary" : undefined;
    const counts = { added: Number(added) || 0, removed: Number(removed) || 0 };
    files.push({ path, renamedFrom, ...counts, lines: [], linesLeftOut: 0, withheld });
    end += record.length;
  }
  return { files, patch: output.slice(end + 1) };
}

/** git quotes the start of a nearby line after a hunk's range, and half a secret cannot be recognised. */
const bare = (line: string): string => /^@@ [^@]+@@/.exec(line)?.[0] ?? line;

/** The lines of each file's patch. A file that became a link has two patches under one heading. */
function sectionsOf(patch: string): string[][] {
  const sections: string[][] = [];
  let [heading, inHunk] = ["", false];
  for (const line of patch.split("\n")) {
    if (line.startsWith("diff --git ")) {
      if (line !== heading) sections.push([]);
      [heading, inHunk] = [line, false];
    }
    inHunk ||= line.startsWith("@@");
    if (inHunk ? line !== "" : /^(?:old|new) mode|^(?:new|deleted) file/.test(line)) sections.at(-1)?.push(bare(line));
  }
  return sections;
}

/** Reads diffs until the room for all of them is used up. After that it only names the files. */
export function diffReader(git: Git, redact: Redact): (span: Span) => Diff {
  let overall = LIMITS.overall;

  function fill(files: FileDiff[], { from, to }: Span): void {
    const paths = files.flatMap(({ path, renamedFrom }) => (renamedFrom ? [renamedFrom, path] : [path]));
    const flags = ["-p", "--no-color", "--no-ext-diff", "--no-textconv", "--end-of-options"];
    const read = overall > 0 ? readOutput(git.raw([...DIFF_TREE, ...flags, from, to, "--", ...paths])) : undefined;
    const sections = sectionsOf(read?.patch ?? "");
    const byPath = new Map(read?.files.map(({ path }, index) => [path, sections[index]]));
    let room = Math.min(overall, LIMITS.perDiff);
    for (const file of files) {
      const all = byPath.get(file.path);
      for (const whole of all?.slice(0, LIMITS.linesPerFile) ?? []) {
        if (room <= 0) break;
        const line = redact(whole);
        const more = line.length - LIMITS.line;
        file.lines.push(more > 0 ? `${line.slice(0, LIMITS.line)}… [${more} characters left out]` : line);
        const weight = Math.min(line.length, LIMITS.line) + LINE_WEIGHT;
        [room, overall] = [room - weight, overall - weight];
      }
      file.linesLeftOut = (all?.length ?? 0) - file.lines.length;
      if (file.lines.length === 0 && all?.length !== 0) Object.assign(file, { withheld: "no-room", linesLeftOut: 0 });
    }
  }

  return (span) => {
    const listing = span.from === span.to ? "" : git.ask([...DIFF_TREE, "--end-of-options", span.from, span.to, "--"]);
    const all = readOutput(listing ?? "").files;
    const files = all.slice(0, LIMITS.filesListed);
    const readable = files.filter(({ withheld }) => !withheld);
    if (readable.length > 0) fill(readable, span);
    return {
      gone: listing === undefined,
      changed: all.length,
      added: all.reduce((sum, { added }) => sum + added, 0),
      removed: all.reduce((sum, { removed }) => sum + removed, 0),
      files: files.map((file) => ({
        ...file,
        path: redact(file.path),
        renamedFrom: file.renamedFrom && redact(file.renamedFrom),
      })),
    };
  };
}
