import type { Ecosystem, Installer } from "./installer.ts";
import { holdsAny, inFolder, nearestWith } from "./lookup.ts";

/** Go fetches modules when it builds, and refuses a go.sum or a committed vendor folder that is out of date. */
const modules: Installer = {
  name: "Go",
  locks: ["go.sum", "go.work.sum"],
  commands: ({ folder, files }) => {
    const list = inFolder(folder, "vendor/modules.txt");
    if (!files.exists(list) || !files.isIgnored?.(list)) return [];
    return [holdsAny(files, folder, ["go.work"]) ? "go work vendor" : "go mod vendor"];
  },
};

export const go: Ecosystem = {
  manifests: [{ pattern: /(^|\/)go\.(mod|work)$/ }],
  installers: [modules],
  rootOf: (path, files) => nearestWith(files, path, "go.work") ?? nearestWith(files, path, "go.mod"),
};
