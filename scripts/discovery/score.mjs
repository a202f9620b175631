// Scores `discover` on the public repositories of labels.json. It reads them, and runs none of their code.
// Usage: node scripts/discovery/score.mjs --repos DIR [--batch N] [--bin dist/proofloop] [--from URL] [--all]
//
// A model wrote each label from the repository's CI and guides, before it saw what Proofloop proposes. `accept` lists
// the right commands, and is empty where there is no check. A `*` stands for any text, and options or `tests` may follow.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

const { values: flags } = parseArgs({
  options: {
    repos: { type: "string" },
    batch: { type: "string" },
    bin: { type: "string", default: "dist/proofloop" },
    from: { type: "string", default: "https://github.com" },
    all: { type: "boolean" },
  },
});
if (!flags.repos) throw new Error("Name a folder outside the project for the clones, with --repos DIR.");

const RUNS_LESS = / (--(help|no-run|list|dry-run|watch|doc|lib|benches|no-default-features)|-DskipTests)( |$)/;
const output = (program, args, cwd) => execFileSync(program, args, { cwd, encoding: "utf8" }).trim();

function checkout({ repo, commit }) {
  const folder = join(flags.repos, repo.replace("/", "+"));
  if (!existsSync(folder)) output("git", ["clone", "--quiet", "--filter=blob:none", `${flags.from}/${repo}`, folder]);
  if (output("git", ["rev-parse", "HEAD"], folder) !== commit) output("git", ["checkout", "--quiet", commit], folder);
  return folder;
}

function isRight(proposed, accept) {
  if (proposed === undefined) return accept.length === 0;
  const plain = (command) => command.replaceAll("'", "");
  const pattern = (command) =>
    plain(command)
      .replace(/[^\w *]/g, "\\$&")
      .replaceAll("*", ".*");
  const fits = (command) => new RegExp(`^${pattern(command)}( -\\S+| tests?/?)*$`).test(plain(proposed));
  return !RUNS_LESS.test(proposed) && accept.some(fits);
}

const labels = JSON.parse(readFileSync(join(import.meta.dirname, "labels.json"), "utf8"));
for (const batch of flags.batch ? [Number(flags.batch)] : new Set(labels.map((label) => label.batch))) {
  const members = labels.filter((label) => label.batch === batch);
  let right = 0;
  for (const label of members) {
    const { checks } = JSON.parse(output(resolve(flags.bin), ["discover", "--json"], checkout(label)));
    const proposed = (checks.find(({ kind }) => kind === "test" || kind === "all") ?? checks[0])?.command;
    const ok = isRight(proposed, label.accept);
    if (ok) right++;
    if (!ok) console.log(`wrong ${label.repo}: ${proposed ?? "nothing"}; expected ${label.accept[0] ?? "nothing"}`);
    else if (flags.all) console.log(`right ${label.repo}: ${proposed ?? "nothing"}`);
  }
  console.log(`Batch ${batch}: ${right} of ${members.length}`);
}
