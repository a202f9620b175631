// The events of people's word, and of landing beyond a commit.

export interface OperatorPayloads {
  steered: { text: string };
  answered: { criterion: string; question: string; text: string };
  /** STEERING.md has new content. Between runs only a person can have written it. */
  "steering-file": { content: string; betweenRuns: boolean; text?: string };
  /** A person allows `land.run` for this tree. */
  approved: { tree: string };
  "delivery-started": { tree: string; command: string };
  "delivery-ended": { tree: string; live: boolean; excerpt?: string; leftRunning?: string[] };
}
