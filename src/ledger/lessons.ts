// What has been learned. It outlives campaigns.
import type { Lesson } from "./events.ts";

export interface Lessons {
  /** Those that count, oldest first. */
  known: Lesson[];
  /** Wins offered in the open iteration. They count only if it is verified. */
  offered: Lesson[];
  /** Those that count and are in no file yet. */
  unwritten: Lesson[];
}

export const emptyLessons = (): Lessons => ({ known: [], offered: [], unwritten: [] });
