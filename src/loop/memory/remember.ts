import { resolve } from "node:path";
import type { Contract } from "../../contract/schema.ts";
import { scopeViolations } from "../../guard/scope.ts";
import type { Lesson } from "../../ledger/events.ts";
import type { State } from "../../ledger/state.ts";
import { Refusal } from "../../system/errors.ts";
import { withSlashes } from "../../system/files.ts";
import { campaignOf } from "../journal.ts";
import { commitBookkeeping } from "../landing/bookkeeping.ts";
import type { Lander } from "../landing/publish.ts";
import { changelogIn, draftSkill, entriesOf, fileFor, homeFor, writeChange, writeLesson } from "./homes.ts";
import { lessonLine, mostRelevant } from "./lesson.ts";

const ROOM_IN_A_PROMPT = 4000;

/** What is known that bears on `subject`, within a fixed size. */
export function recall({ lessons }: State, contract: Contract, directory: string, subject: string): string[] {
  const lines = [...entriesOf(directory, contract.memory?.learnings), ...lessons.known.map(lessonLine)];
  return mostRelevant(lines, subject, ROOM_IN_A_PROMPT);
}

/** Writes the lesson where the contract lets anything be written, and returns those files. */
async function file(
  { contract, journal, branch: { trees } }: Lander,
  lesson: Lesson,
  directory: string,
): Promise<string[]> {
  const [{ paths }, { baseline, tree }] = [journal, campaignOf(journal)];
  const configured = contract.memory?.learnings;
  const mayWrite = (path: string): boolean =>
    scopeViolations([paths.prefix + withSlashes(path)], contract, paths.prefix).length === 0;
  const written: string[] = [];
  const home = fileFor(lesson, directory, homeFor(lesson.kind, directory, configured));
  const changelog = lesson.kind === "win" ? changelogIn(directory) : undefined;
  try {
    if (home === configured || mayWrite(home))
      await writeLesson(lesson, resolve(directory, home)).then(() => written.push(home));
    const makersOwn = trees.changes(baseline.tree, tree).some(({ path }) => path === paths.prefix + changelog);
    if (!changelog || makersOwn || !mayWrite(changelog)) return written;
    await writeChange(lesson.worked ?? lesson.problem, resolve(directory, changelog));
    return [...written, changelog];
  } catch (error) {
    // The ledger keeps the lesson, and a file that cannot take it is no reason to end a run.
    if (error instanceof Refusal) return written;
    throw error;
  }
}

/** Puts the lessons that count into the project's files, once the work beneath them has landed. */
export async function writeLessons(lander: Lander): Promise<void> {
  const { ledger, paths } = lander.journal;
  const { unwritten, known } = ledger.state.lessons;
  if (unwritten.length === 0 || campaignOf(lander.journal).tree !== lander.branch.headTree()) return;
  const files = new Set<string>();
  const refusal = await commitBookkeeping(lander, "Record what was learned", async (directory) => {
    for (const lesson of unwritten) for (const path of await file(lander, lesson, directory)) files.add(path);
  });
  const skills = unwritten.flatMap((lesson) => draftSkill(lesson, known, paths.home) ?? []);
  ledger.record({ type: "lessons-written", files: refusal ? [] : [...files], skills });
}
