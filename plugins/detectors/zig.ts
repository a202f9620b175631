import type { Detector } from "proofloop/sdk";
import { declare } from "./support/declare.ts";

export const zig: Detector = declare({
  name: "zig",
  files: ["build.zig"],
  rules: [
    { command: "zig build test", kind: "test", confidence: 0.8, says: /\.step\(\s*"test"/ },
    { command: "zig build", kind: "build", confidence: 0.5 },
  ],
});
