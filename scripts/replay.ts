// Replays a repository's commits as a maker's changes, to see how often the guard stops honest work.
// Usage: bun scripts/replay.ts REPOSITORY FOLDER COUNT CHECK. The repository's node_modules serves every commit.
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { LedgerEvent } from "../src/ledger/events.ts";

const [repository = "", folder = "", count = "", check = ""] = process.argv.slice(2);
const root = mkdtempSync(join(tmpdir(), "proofloop-replay-"));
const [project, binary] = [join(root, "project"), join(root, "proofloop")];
const git = (...args: string[]): string => execFileSync("git", args, { cwd: project, encoding: "utf8" }).trim();
const script = (body: string): object => ({ agent: "command", command: ["sh", "-c", `cat >/dev/null; ${body}`] });

function verdict(word: string): string {
  const findings = word === "fail" ? [{ severity: "major", summary: "The change is not made yet." }] : [];
  return `echo '${JSON.stringify({ verdict: word, evidence: [{ action: "looked", observed: "the tree" }], findings })}'`;
}

function replay(commit: string): string {
  git("checkout", "--quiet", "--force", "--detach", `${commit}^`);
  const settings = {
    name: `replay-${commit}`,
    criteria: [{ id: "tests", claim: "The tests pass.", check, confirm: 1 }],
    maker: script(`git diff --binary ${commit}^ ${commit} | git apply`),
    // A green baseline gets a maker only once the checker has refuted it.
    checker: script(`if git diff --quiet HEAD; then ${verdict("fail")}; else ${verdict("pass")}; fi`),
    budget: { iterations: 1 },
  };
  writeFileSync(join(project, "loop-contract.md"), `---\n${JSON.stringify(settings)}\n---\nReplay a commit.\n`);
  const { stdout, stderr } = spawnSync(binary, ["run", "--json"], { cwd: project, encoding: "utf8" });
  const events: LedgerEvent[] = stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  git("add", "--all");
  const notes = events.flatMap((event) => {
    if (event.type === "proof") return [`${event.tests?.passed} passed, ${event.tests?.failed} failed`];
    if (event.type === "remarks") return [...event.remarks, ...(event.watch ? [event.watch.summary] : [])];
    return event.type === "iteration-ended" ? [`=> ${event.outcome} ${event.summary ?? ""}`] : [];
  });
  return [git("log", "-1", "--format=%h %s", commit), ...notes, stderr].join("\n  ");
}

cpSync(repository, project, { recursive: true, verbatimSymlinks: true });
copyFileSync(join(import.meta.dirname, "../dist/proofloop"), binary);
git("config", "user.name", "Replay");
git("config", "user.email", "replay@localhost");
for (const commit of git("log", `-${count}`, "--format=%h", "--", folder).split("\n")) console.log(replay(commit));
rmSync(root, { recursive: true });
