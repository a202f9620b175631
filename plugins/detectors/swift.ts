import type { Detector } from "proofloop/sdk";
import { declare } from "./support/declare.ts";

export const swift: Detector = declare({
  name: "swift",
  files: ["Package.swift"],
  rules: [
    { command: "swift test", kind: "test", confidence: 0.8, says: /\.testTarget\(/ },
    { command: "swift build", kind: "build", confidence: 0.5 },
  ],
});
