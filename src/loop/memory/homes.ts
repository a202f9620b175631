// Where lessons are written and read: the files that the project already has.
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { type MemoryHome, memoryHomes } from "../../discover/survey/memory-homes.ts";
import { Site } from "../../discover/survey/site.ts";
import type { Lesson } from "../../ledger/events.ts";
import { Refusal } from "../../system/errors.ts";
import { readText, readTextIfPresent, writeWhole } from "../../system/files.ts";
import { alike, detailsOf, lessonLine } from "./lesson.ts";

const FIRST_HOME = "LEARNINGS.md";
const SIZE_LIMIT = 1 << 20;
const WINS_TO_A_SKILL = 3;

const homesIn = (directory: string): MemoryHome[] => memoryHomes(new Site(directory));
const today = (): string => new Date().toISOString().slice(0, 10);
const slugOf = (text: string): string =>
  text
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    ?.slice(0, 6)
    .join("-")
    .slice(0, 60)
    .replace(/-$/, "") || "lesson";

/** The file or folder for this kind of lesson. `configured` is the contract's `memory.learnings`. */
export function homeFor(kind: Lesson["kind"], directory: string, configured: string | undefined): string {
  const homes = homesIn(directory);
  const decisions =
    kind === "decision"
      ? homes.find((home) => home.kind === "decisions" && /adr|decision/i.test(home.path))
      : undefined;
  const found = homes.find((home) => home.kind === "learnings") ?? homes.find((home) => home.kind === "notes");
  return decisions?.path ?? configured ?? found?.path ?? FIRST_HOME;
}

/** A new file in a home that is a folder, or else the home itself. */
export function fileFor(lesson: Lesson, directory: string, home: string): string {
  const isFolder = home.endsWith("/") || statSync(resolve(directory, home), { throwIfNoEntry: false })?.isDirectory();
  return isFolder ? join(home, `${today()}-${slugOf(lesson.problem)}.md`) : home;
}

function edit(file: string, fresh: string, change: (source: string) => string): void {
  if (!existsSync(file)) writeWhole(file, fresh);
  if (/[\0\uFFFD]/.test(readText(file, SIZE_LIMIT)))
    throw new Refusal(`${file} is not UTF-8 text.`, "Save it as UTF-8.");
  writeFileSync(file, change(readFileSync(file, "utf8")));
}

export async function writeLesson(lesson: Lesson, file: string): Promise<void> {
  const { withLesson } = await import("./style.ts");
  edit(file, "# Learnings\n", (source) =>
    source.includes(lessonLine(lesson)) ? source : withLesson(source, lesson, today()),
  );
}

/** The project's changelog, if it keeps one in Markdown. None is ever created. */
export const changelogIn = (directory: string): string | undefined =>
  homesIn(directory).find(({ kind, path }) => kind === "changes" && /\.(?:md|markdown)$/i.test(path))?.path;

export async function writeChange(change: string, file: string): Promise<void> {
  const { withChange } = await import("./style.ts");
  edit(file, "", (source) => withChange(source, change));
}

/** The entries of the learnings file, which people and other clones write too. */
export function entriesOf(directory: string, configured: string | undefined): string[] {
  try {
    const text = readTextIfPresent(resolve(directory, homeFor("win", directory, configured)), SIZE_LIMIT) ?? "";
    return text
      .split(/\n(?=#{2,} )|(?<!^#{2,} .*\n)\n(?=[-*+] )/m)
      .map((entry) => entry.replace(/^[-*+#]+ /, "").trim())
      .filter((entry) => entry.length > 20);
  } catch {
    // A folder, or a file past the limit, adds nothing to a prompt.
    return [];
  }
}

/** Drafts a skill under `home` from a win that has now been seen three times. Returns its file. */
export function draftSkill(lesson: Lesson, known: Lesson[], home: string): string | undefined {
  const wins = lesson.kind === "win" ? known.filter((other) => alike(lesson, other)) : [];
  const name = slugOf(wins[0]?.problem ?? "");
  const file = join(home, "skills", name, "SKILL.md");
  if (wins.length < WINS_TO_A_SKILL || existsSync(file)) return undefined;
  const steps = [...new Set(wins.flatMap(detailsOf))].map((line) => `- ${line}`).join("\n");
  writeWhole(
    file,
    `---\nname: ${name}\ndescription: ${JSON.stringify(`Use when: ${lesson.problem}`)}\n---\n\n${steps}\n`,
  );
  return file;
}
