import type { CheckKind, DetectedCheck, Detector, Project, Source } from "proofloop/sdk";

export interface Rule {
  command: string;
  kind: CheckKind;
  confidence: number;
  /** What the manifest must say. Its line is the one cited. */
  says?: RegExp;
  /** Globs, one of which must match: a runner with no tests to run is no check. */
  given?: string[];
}

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split("\n").length;

/** Where `text` first matches. */
export function cite(file: string, text: string | undefined, pattern: RegExp): Source | undefined {
  const match = text === undefined ? null : pattern.exec(text);
  return match ? { file, line: lineAt(match.input, match.index) } : undefined;
}

/** The first place where one of `files` matches. */
export async function citeAny(project: Project, files: string[], pattern: RegExp): Promise<Source | undefined> {
  for (const file of files) {
    const source = cite(file, await project.read(file, String), pattern);
    if (source) return source;
  }
  return undefined;
}

/** The checks whose rules hold for a manifest. */
export async function applying(project: Project, file: string, rules: Rule[]): Promise<DetectedCheck[]> {
  const text = await project.text(file);
  const checks: DetectedCheck[] = [];
  for (const { says, given, ...check } of rules) {
    const source = says ? cite(file, text, says) : { file, line: 1 };
    if (source && (!given || (await project.first(...given)))) checks.push({ ...check, source });
  }
  return checks;
}

interface Declaration {
  name: string;
  /** The first that matches is the manifest. */
  files: string[];
  rules: Rule[] | ((project: Project, manifest: string) => Rule[] | Promise<Rule[]>);
}

/** A detector for a tool with fixed commands. */
export const declare = ({ name, files, rules }: Declaration): Detector => ({
  name,
  files,
  async detect(project) {
    const [manifest = ""] = project.matches;
    return { checks: await applying(project, manifest, Array.isArray(rules) ? rules : await rules(project, manifest)) };
  },
});

/** One word of a shell command, for a name that the project chose. */
export const quoted = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

export const folderOf = (file: string): string => file.slice(0, Math.max(0, file.lastIndexOf("/"))) || ".";
