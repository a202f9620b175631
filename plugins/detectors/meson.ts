import type { Detector } from "proofloop/sdk";
import { declare } from "./support/declare.ts";

export const meson: Detector = declare({
  name: "meson",
  files: ["meson.build"],
  rules: [
    {
      command: "meson setup build && meson test -C build",
      kind: "test",
      confidence: 0.62,
      says: /\btest\(|subdir\('tests?'\)/,
    },
    { command: "meson setup build && meson compile -C build", kind: "build", confidence: 0.4 },
  ],
});
