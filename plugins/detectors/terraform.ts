import type { Detector } from "proofloop/sdk";
import { declare } from "./support/declare.ts";

export const terraform: Detector = declare({
  name: "terraform",
  files: ["main.tf", "*.tf"],
  rules: [
    { command: "terraform init -backend=false && terraform validate", kind: "lint", confidence: 0.6 },
    { command: "terraform test", kind: "test", confidence: 0.6, given: ["{,tests/}*.tftest.hcl"] },
    { command: "terraform fmt -check -recursive", kind: "lint", confidence: 0.3 },
  ],
});
