import { dirname, join, resolve } from "node:path";
import type { CopyNeeds, CopyPlace, Ecosystem, Installer } from "proofloop/sdk";
import { holdsAny, inFolder, liesBeside, nearestWith } from "./support/lookup.ts";

const WORD = /"[^"\n]*"|`[^`\n]*`|[^\s()]+/g;

/** A go.work in which `move` has changed each folder that is used, or that replaces a module. */
function withFolders(work: string, move: (folder: string) => string): string {
  const moved = (word: string): string =>
    JSON.stringify(move(word.replace(/^["`]|["`]$/g, "").replaceAll("\\\\", "\\")));
  return work
    .replace(/(^|\s)\/\/.*/g, "$1")
    .replace(/(?<=^[ \t]*use\b)(?:\s*\((?:"[^"\n]*"|[^)])*\)|.*)/gm, (folders) => folders.replace(WORD, moved))
    .replace(/(?<==>\s*)(?=["`]?(?:[./\\]|\w:))\S.*/g, (folder) => folder.replace(WORD, moved));
}

/** A go.work outside the repository lists the checkout's modules, so a copy gets one that lists its own. */
function ownWorkspace(folders: string[], copy: CopyPlace): CopyNeeds {
  const chosen = copy.env.GOWORK === "auto" ? undefined : copy.env.GOWORK;
  const hasOwn = folders.some((folder) => holdsAny(copy.files, folder, ["go.work"]));
  if (folders.length === 0 || (chosen ? chosen === "off" || copy.isInCheckout(chosen) : hasOwn)) return {};
  const above = copy.findUp("go.work", copy.checkout);
  const file = chosen || (above && join(above, "go.work"));
  // One above the copy alone would apply to it by accident.
  if (!file) return copy.findUp("go.work", copy.own) ? { env: { GOWORK: "off" } } : {};
  const GOWORK = join(copy.own, "go.work");
  const work = withFolders(copy.textAt(file) ?? "", (folder) => copy.relocate(resolve(dirname(file), folder)));
  return { env: { GOWORK }, files: { [GOWORK]: work, [`${GOWORK}.sum`]: copy.textAt(`${file}.sum`) ?? "" } };
}

/** Go fetches modules when it builds, and refuses a go.sum or a committed vendor folder that is out of date. */
const modules: Installer = {
  name: "Go",
  locks: ["go.sum", "go.work.sum"],
  commands: ({ folder, files }) => {
    const list = inFolder(folder, "vendor/modules.txt");
    if (!files.exists(list) || !files.isIgnored?.(list)) return [];
    return [holdsAny(files, folder, ["go.work"]) ? "go work vendor" : "go mod vendor"];
  },
  inCopy: { marks: ["go.mod", "go.work"], needs: ownWorkspace },
};

export const go: Ecosystem = {
  manifests: [{ pattern: /(^|\/)go\.(mod|work)$/ }],
  installers: [modules],
  rootOf: (path, files) => nearestWith(files, path, "go.work") ?? nearestWith(files, path, "go.mod"),
  installsInto: (path, files) => liesBeside(files, path, "vendor", ["go.mod", "go.work"]),
};
