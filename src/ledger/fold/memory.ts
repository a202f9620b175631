import type { Lesson } from "../events.ts";
import type { Lessons } from "../lessons.ts";
import type { Rules } from "./rules.ts";

const LESSONS_KEPT = 200;
const NOTES_KEPT = 20;

function count(lessons: Lessons, more: Lesson[], written = false): void {
  lessons.known = [...lessons.known, ...more].slice(-LESSONS_KEPT);
  if (!written) lessons.unwritten = [...lessons.unwritten, ...more].slice(-LESSONS_KEPT);
}

export const MEMORY_RULES: Rules = {
  always: {
    note(state, { at, text }) {
      state.notes = [...state.notes, { at, text }].slice(-NOTES_KEPT);
    },
    learned: ({ lessons }, { lesson }) => count(lessons, [lesson], true),
    attempt({ lessons }, { learned = [] }) {
      lessons.offered = learned;
    },
    "lessons-written"({ lessons }) {
      lessons.unwritten = [];
    },
    "iteration-ended"({ lessons }, { outcome }) {
      if (lessons.offered.length === 0) return;
      // A maker that was caught cheating has nothing to teach.
      const trusted = outcome === "violation" ? [] : lessons.offered;
      const earned = trusted.filter(({ kind }) => kind === "failure" || outcome === "verified");
      count(lessons, earned);
      lessons.offered = [];
    },
  },
};
