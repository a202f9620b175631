import type { Git } from "../../system/git.ts";

/** A larger file is data, whose text no guard reads. */
const TEXT_LIMIT = 2_000_000;

/** Up to this many characters of paths fit any system's command line. Beyond it the whole tree is read. */
const NAMED_LIMIT = 20_000;

export const fitsCommandLine = (paths: string[]): boolean => paths.join(" ").length <= NAMED_LIMIT;

export interface Blob {
  mode: string;
  object: string;
  size: number;
}

/** Those of `paths` that are files in `tree`. */
export function blobsIn(git: Git, tree: string, paths: Iterable<string>): Map<string, Blob> {
  const wanted = new Set(paths);
  if (wanted.size === 0) return new Map();
  const selection = fitsCommandLine([...wanted]) ? [tree, "--", ...wanted] : ["-r", tree];
  const entries = git.fields(["--literal-pathspecs", "ls-tree", "-z", "-l", "--full-tree", ...selection]);
  return new Map(
    entries.flatMap((entry): [string, Blob][] => {
      const tab = entry.indexOf("\t");
      const path = entry.slice(tab + 1);
      if (!wanted.has(path)) return [];
      const [mode = "", type, object = "", size] = entry.slice(0, tab).split(/ +/);
      return type === "blob" ? [[path, { mode, object, size: Number(size) }]] : [];
    }),
  );
}

/** Those of `words` that stand in one of the text files `paths`, in any of `trees`. */
export function wordsIn(git: Git, trees: string[], paths: string[], words: string[]): string[] {
  if (words.length === 0 || paths.length === 0) return [];
  const where = [...trees, "--", ...(fitsCommandLine(paths) ? paths : [])];
  // They go through standard input, since a command line is public.
  const found = git.ask(["--literal-pathspecs", "grep", "-hoIF", "--no-color", "-f", "-", ...where], {
    input: words.join("\n"),
  });
  return words.filter((word) => found?.includes(word));
}

/** The text of each blob, from one call of git. One that is too large to read stands for itself, by its name. */
export function textsOf(git: Git, blobs: Map<string, Blob>): Map<string, string> {
  const readable = [...blobs.values()].filter(({ size }) => size <= TEXT_LIMIT);
  const mark = `${crypto.randomUUID()}\n`;
  const input = readable.map(({ object }) => `${object}\n`).join("");
  const parts = input
    ? git
        .raw(["cat-file", `--batch=${mark.trim()}`], { input })
        .split(mark)
        .slice(1)
    : [];
  const texts = new Map(readable.map(({ object }, index) => [object, parts[index]?.slice(0, -1)]));
  return new Map([...blobs].map(([path, { object }]) => [path, texts.get(object) ?? object]));
}
