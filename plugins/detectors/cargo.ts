import type { Detector } from "proofloop/sdk";
import { declare } from "./support/declare.ts";
import { toml } from "./support/toml.ts";
import { at, has } from "./support/tree.ts";

const FEATURES = /--all-features|'?(--features|-F)[ =]('[^']*'|[^ ']+'?|[^']+')/;

export const cargo: Detector = declare({
  name: "cargo",
  files: ["Cargo.toml"],
  async rules(project) {
    const manifest = await project.read("Cargo.toml", toml);
    if (!manifest) return [];
    // Without the flag, a root that is also a package tests only itself.
    const members =
      at(manifest, "workspace", "members").items().length > 0 && !has(manifest, "workspace", "default-members");
    const scope = members ? " --workspace" : "";
    const says = members ? /^\[workspace/m : undefined;
    return [
      { command: `cargo test${scope}`, kind: "test", confidence: 0.75, says, takes: FEATURES },
      { command: `cargo clippy${scope}`, kind: "lint", confidence: 0.3, says },
    ];
  },
});
