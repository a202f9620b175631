import type { Signals } from "../../discover/survey/survey.ts";
import type { Answers, Given } from "../answers.ts";
import { type ProjectFacts, proposedContext } from "../propose.ts";
import { askOne, askSome, askYes, tell } from "./ask.ts";

const FILES_OFFERED = 8;

async function askIsolation({ versionControl, dirty }: Signals): Promise<Answers["isolation"]> {
  if (versionControl !== "git") {
    tell("There is no git repository, so the loop works in place and keeps snapshots under .proofloop.");
    return undefined;
  }
  return askOne<Answers["isolation"]>("Where does the loop work?", [
    { value: undefined, label: "In a separate workspace, while I carry on here", hint: "recommended" },
    {
      value: "branch",
      label: "In this checkout, on a branch of its own",
      hint: dirty ? "commit or stash your work first" : undefined,
    },
  ]);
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
  { survey }: ProjectFacts,
  given: Given,
): Promise<Pick<Answers, "isolation" | "context" | "production">> {
  const isolation = await askIsolation(survey.signals);
  const files = survey.memoryHomes
    .filter(({ path, kind }) => !path.endsWith("/") && kind !== "changes")
    .sort((a, b) => Number(b.kind === "instructions") - Number(a.kind === "instructions"))
    .slice(0, FILES_OFFERED)
    .map(({ path, kind }) => ({ value: path, label: path, hint: kind }));
  const context = await askSome("Context: what should every agent read first?", files, proposedContext(survey));
  return { isolation, context, production: given.production ?? (await askProduction(survey.signals)) };
}
