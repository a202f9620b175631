import type { Detector } from "proofloop/sdk";
import { declare } from "./support/declare.ts";

export const sbt: Detector = declare({
  name: "sbt",
  files: ["build.sbt"],
  rules: [{ command: "sbt test", kind: "test", confidence: 0.75 }],
});
