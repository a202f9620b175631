import type { Detector } from "proofloop/sdk";
import { declare } from "./support/declare.ts";

export const go: Detector = declare({
  name: "go",
  files: ["go.mod"],
  rules: [
    {
      command: "go test ./...",
      kind: "test",
      confidence: 0.75,
      takes: /--?tags[ =]('[^']+'|[\w,]+)/,
      given: ["**/*_test.go"],
    },
    { command: "go vet ./...", kind: "lint", confidence: 0.4 },
    { command: "golangci-lint run", kind: "lint", confidence: 0.55, given: [".golangci.*"] },
  ],
});
