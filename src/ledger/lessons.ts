// What has been learned. It outlives campaigns.
import type { Entry, Lesson } from "./events.ts";

const KEPT = 200;

export interface Lessons {
  /** Those that count, oldest first. */
  known: Lesson[];
  /** Wins offered in the open iteration. They count only if it is verified. */
  offered: Lesson[];
  /** Those that count and are in no file yet. */
  unwritten: Lesson[];
}

export const emptyLessons = (): Lessons => ({ known: [], offered: [], unwritten: [] });

function count(lessons: Lessons, more: Lesson[], written = false): void {
  lessons.known = [...lessons.known, ...more].slice(-KEPT);
  if (!written) lessons.unwritten = [...lessons.unwritten, ...more].slice(-KEPT);
}

export function applyToLessons(lessons: Lessons, event: Entry): void {
  if (event.type === "learned") count(lessons, [event.lesson], true);
  else if (event.type === "attempt") lessons.offered = event.learned ?? [];
  else if (event.type === "lessons-written") lessons.unwritten = [];
  else if (event.type === "iteration-ended" && lessons.offered.length > 0) {
    // A maker that was caught cheating has nothing to teach.
    const trusted = event.outcome === "violation" ? [] : lessons.offered;
    count(
      lessons,
      trusted.filter(({ kind }) => kind === "failure" || event.outcome === "verified"),
    );
    lessons.offered = [];
  }
}
