// The events of what is worth remembering.

export interface Lesson {
  kind: "win" | "failure" | "decision";
  problem: string;
  worked?: string;
  cause?: string;
  cost?: string;
  deadEnds: string[];
  /** The check that would prevent the problem. It is named, and never run. */
  check?: string;
}

export interface MemoryPayloads {
  note: { text: string; criterion?: string };
  learned: { lesson: Lesson };
  "lessons-written": { files: string[]; skills: string[] };
}
