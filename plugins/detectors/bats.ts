import type { Detector } from "proofloop/sdk";
import { folderOf, quoted } from "./support/words.ts";

export const bats: Detector = {
  name: "bats",
  files: ["{test,tests,spec,.}/*.bats"],
  async detect({ matches: [file = ""], first }) {
    // A project may carry its own copy.
    const program = (await first("{,test/bats/,tests/bats/,test/libs/bats/}bin/bats")) ?? "bats";
    return {
      checks: [
        {
          command: `${program} ${quoted(folderOf(file))}`,
          kind: "test",
          confidence: 0.65,
          takes: /-r|--recursive/,
          source: { file, line: 1 },
        },
      ],
    };
  },
};
