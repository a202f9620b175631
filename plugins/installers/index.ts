import type { Ecosystem } from "proofloop/sdk";
import { bundler } from "./bundler.ts";
import { cargo } from "./cargo.ts";
import { composer } from "./composer.ts";
import { go } from "./go.ts";
import { javascript } from "./javascript.ts";
import { python } from "./python.ts";
import { type Installed, ifLocked } from "./support/shortfalls.ts";

export { cachesOf } from "./caches.ts";

/** A package manager that is never run, and whose missing packages are only reported. */
const reported = (installed: Installed): Ecosystem => ({
  manifests: [],
  installers: [],
  rootOf: () => undefined,
  shortfalls: ifLocked(installed),
});

export const ecosystems: Ecosystem[] = [
  javascript,
  python,
  go,
  cargo,
  composer,
  bundler,
  reported({ lock: "mix.lock", fix: "mix deps.get", home: "deps" }),
  reported({
    lock: "pubspec.lock",
    fix: "dart pub get",
    home: ".dart_tool",
    stamps: [".dart_tool/package_config.json"],
  }),
];
