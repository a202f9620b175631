import type { Detector } from "proofloop/sdk";
import { declare } from "./support/declare.ts";

export const dart: Detector = declare({
  name: "dart",
  files: ["pubspec.yaml"],
  async rules(project) {
    const program = /\bsdk: *["']?flutter/.test(await project.text("pubspec.yaml")) ? "flutter" : "dart";
    return [
      { command: `${program} test`, kind: "test", confidence: 0.75, given: ["test/**/*_test.dart"] },
      { command: `${program} analyze`, kind: "lint", confidence: 0.5 },
    ];
  },
});
