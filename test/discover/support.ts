import { detectors } from "../../plugins/detectors/index.ts";
import { Folder } from "../../src/discover/folder.ts";
import { detectIn } from "../../src/discover/project.ts";
import { weigh } from "../../src/discover/weigh.ts";
import { Project } from "../support/project.ts";

/** What the built-in detectors, or the one named, find among `files`: a line for each check and each problem. */
export async function found(files, only?: string) {
  using project = new Project(files, { git: false });
  const folder = new Folder(project.dir);
  const chosen = detectors.filter(({ name }) => !only || name === only);
  const results = await Promise.all(chosen.map((detector) => detectIn(folder, detector)));
  const checks = weigh(results, folder);
  return [
    ...checks.map(({ kind, command, source }) => `${kind}: ${command} @ ${source.file}:${source.line}`),
    ...[...folder.unreadable.keys()].map((file) => `unreadable: ${file}`),
    ...results.flatMap(({ failure }) => failure?.problem ?? []),
  ];
}

export const commands = async (files) => (await found(files)).map((line) => line.replace(/^\w+: | @ .*$/g, ""));

export const npm = (scripts, more = {}) => ({ "package.json": JSON.stringify({ scripts, ...more }, null, 1) });

export const workflow = (...steps) => ({
  ".github/workflows/ci.yml": `on: pull_request\njobs:\n  main:\n    steps:\n${steps.map((step) => `      - ${JSON.stringify(typeof step === "string" ? { run: step } : step)}\n`).join("")}`,
});
