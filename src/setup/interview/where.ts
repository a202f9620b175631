import { setupCommand } from "../../discover/survey/dependencies.ts";

import type { Signals } from "../../discover/survey/survey.ts";
import type { Answers, Given } from "../answers.ts";
import { type ProjectFacts, proposedContext } from "../propose.ts";
import { askOne, askSome, askText, askYes, tell } from "./ask.ts";

const FILES_OFFERED = 8;

async function askWorkspace({ root, survey: { signals } }: ProjectFacts): Promise<Answers["workspace"]> {
  if (signals.versionControl !== "git") {
    tell("There is no git repository, so the loop works in place and keeps snapshots under .proofloop.");
    return { isolation: "branch" };
  }
  const [first, unseen] = signals.dirty ? ["commit or stash your work first", "it sees only what is committed"] : [];
  const isolation = await askOne<"branch" | "worktree">("Where does the loop work?", [
    { value: "branch", label: "In this checkout, on a branch of its own", hint: first },
    { value: "worktree", label: "In a worktree, while I carry on here", hint: unseen },
  ]);
  if (isolation === "branch") return { isolation };
  const fallback = setupCommand(root) ?? "";
  return { isolation, setup: (await askText("Which command sets up a fresh checkout?", { fallback })) || undefined };
}

async function askProduction({ production }: Signals): Promise<boolean | undefined> {
  if (production.length === 0) return undefined;
  tell(
    production
      .slice(0, 5)
      .map(({ source, evidence }) => `${source}: ${evidence}`)
      .join("\n"),
  );
  return askYes("Does this environment reach production?", true);
}

export async function askWhere(
  facts: ProjectFacts,
  given: Given,
): Promise<Pick<Answers, "workspace" | "context" | "production">> {
  const { survey } = facts;
  const workspace = await askWorkspace(facts);
  const files = survey.memoryHomes
    .filter(({ path, kind }) => !path.endsWith("/") && kind !== "changes")
    .sort((a, b) => Number(b.kind === "instructions") - Number(a.kind === "instructions"))
    .slice(0, FILES_OFFERED)
    .map(({ path, kind }) => ({ value: path, label: path, hint: kind }));
  const context = await askSome("Context: what should every agent read first?", files, proposedContext(survey));
  return { workspace, context, production: given.production ?? (await askProduction(survey.signals)) };
}
