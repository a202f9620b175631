import type { Detector } from "proofloop/sdk";
import { declare } from "./support/declare.ts";

export const bazel: Detector = declare({
  name: "bazel",
  files: ["{MODULE.bazel,WORKSPACE.bazel,WORKSPACE}"],
  // Many projects keep a Bazel build beside their main one, so this alone is weaker than another manifest.
  rules: [{ command: "bazel test //...", kind: "test", confidence: 0.55, given: ["**/{BUILD,BUILD.bazel}"] }],
});
