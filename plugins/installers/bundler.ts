import type { Ecosystem, Installer } from "proofloop/sdk";
import { parse } from "yaml";
import { inFolder, liesBeside, nearestWith, parsed } from "./support/lookup.ts";
import { valueAt } from "./support/tables.ts";

/** Gems go to the system's or the user's Ruby, unless the project's settings name a folder inside it. */
const installer: Installer = {
  name: "Bundler",
  locks: ["Gemfile.lock"],
  commands: ({ folder, files }, frozen) => {
    const gems = valueAt(parsed(parse, files.text(inFolder(folder, ".bundle/config"))), ["BUNDLE_PATH"]);
    if (typeof gems !== "string" || /^[/~]|:|\.\./.test(gems)) return [];
    const install = ["bundle install", "bundle clean"];
    return frozen ? install.map((command) => `BUNDLE_FROZEN=true ${command}`) : [...install, "rm -f Gemfile.lock"];
  },
};

export const bundler: Ecosystem = {
  manifests: [{ pattern: /(^|\/)Gemfile$/ }],
  installers: [installer],
  rootOf: (path, files) => nearestWith(files, path, "Gemfile"),
  installsInto: (path, files) => ["vendor", ".bundle"].some((name) => liesBeside(files, path, name, ["Gemfile"])),
};
