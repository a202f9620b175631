import type { Parked } from "../ledger/criterion-state.ts";
import { shellWord } from "../system/text.ts";
import { numbered } from "./words.ts";

/** What `answer` lists. */
export function questionsText(questions: Parked[]): string {
  const [first] = questions;
  if (!first) return "No question is parked.";
  const blocks = questions.map(({ criterion, question, options, by }) =>
    [`${criterion}, asked by the ${by}: ${question}`, ...numbered(options)].join("\n  "),
  );
  const reply = `Reply in words or with an option's number: \`proofloop answer ${shellWord(first.criterion)} "your reply"\``;
  return [...blocks, reply].join("\n\n");
}
