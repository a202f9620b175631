import type { Detector } from "proofloop/sdk";
import { declare } from "./support/declare.ts";

export const elixir: Detector = declare({
  name: "elixir",
  files: ["mix.exs"],
  rules: [
    { command: "mix test", kind: "test", confidence: 0.75, given: ["{,apps/*/}test/**/*.exs"] },
    { command: "mix credo", kind: "lint", confidence: 0.4, says: /\{:credo,/ },
    { command: "mix format --check-formatted", kind: "lint", confidence: 0.3, given: [".formatter.exs"] },
  ],
});
