import type { Detector } from "proofloop/sdk";
import { declare } from "./support/declare.ts";

export const cabal: Detector = declare({
  name: "cabal",
  files: ["*.cabal", "cabal.project"],
  rules: (_, manifest) =>
    manifest === "cabal.project"
      ? [{ command: "cabal test all", kind: "test", confidence: 0.65 }]
      : [
          { command: "cabal test", kind: "test", confidence: 0.65, says: /^test-suite\b/im },
          { command: "cabal build", kind: "build", confidence: 0.5 },
        ],
});

export const stack: Detector = declare({
  name: "stack",
  files: ["stack.yaml"],
  rules: [{ command: "stack test", kind: "test", confidence: 0.67, given: ["{,*/}{test,tests}/**/*.hs"] }],
});
