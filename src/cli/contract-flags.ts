import { shellWord } from "../system/text.ts";

/** What `init` and `run --goal` take in place of an interview. */
export const ANSWER_FLAGS = {
  check: { type: String, placeholder: "<command>", description: "The check (default: the one that discover proposes)" },
  failsIf: { type: String, placeholder: "<text>", description: "What would refute work that no command can judge" },
  maker: {
    type: String,
    placeholder: "<agent>",
    description: "An agent's name or a program's command line (default: the first agent installed)",
  },
  checker: { type: String, placeholder: "<agent>", description: "Likewise, for the checker (default: the maker's)" },
} as const;

/** A command to type next, for the same contract. */
export const followUp = (command: string, contract: string | undefined): string =>
  `\`proofloop ${command}${contract === undefined ? "" : ` --contract ${shellWord(contract)}`}\``;
