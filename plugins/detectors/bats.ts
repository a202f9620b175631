import type { Detector } from "proofloop/sdk";
import { folderOf, quoted } from "./support/words.ts";

export const bats: Detector = {
  name: "bats",
  files: ["{test,tests,spec,.}/*.bats"],
  detect({ matches: [file = ""] }) {
    return {
      checks: [
        {
          command: `bats ${quoted(folderOf(file))}`,
          kind: "test",
          confidence: 0.65,
          takes: /-r|--recursive/,
          source: { file, line: 1 },
        },
      ],
    };
  },
};
