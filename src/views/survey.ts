import type { Signals, Survey } from "../discover/survey/survey.ts";
import { firstFew, oneLine } from "../system/text.ts";

const row = (label: string, text: string): string => `  ${label.padEnd(14)}${oneLine(text, 500)}`;

const listed = (label: string, items: string[]): string[] => (items.length > 0 ? [row(label, firstFew(items, 5))] : []);

function repositoryWords({ versionControl, branch, defaultBranch, dirty }: Signals): string {
  if (dirty === null) return versionControl ?? "no version control";
  const facts = [
    `git, ${branch ? `on ${branch}` : "on no branch"}`,
    defaultBranch && defaultBranch !== branch && `the default branch is ${defaultBranch}`,
    dirty ? "with uncommitted work" : "clean",
  ];
  return facts.filter(Boolean).join(", ");
}

export function surveyText({ memoryHomes, signals, readiness }: Survey): string {
  const homes = [...Map.groupBy(memoryHomes, ({ kind }) => kind)].flatMap(([kind, found]) =>
    listed(
      kind,
      found.map(({ path }) => path),
    ),
  );
  const sections = [
    [
      "Signals:",
      row("repository", repositoryWords(signals)),
      ...listed("remote", signals.remote ? [`${signals.remote.name} ${signals.remote.url}`] : []),
      ...listed("CI", signals.ci),
      ...listed("hooks", signals.hooks),
      ...listed("env files", signals.envFiles),
      ...signals.production.slice(0, 10).map(({ source, evidence }) => row("production?", `${source}: ${evidence}`)),
    ],
    homes.length > 0 ? ["Where knowledge lives:", ...homes] : [],
    readiness.length > 0
      ? ["Not ready:", ...readiness.flatMap(({ id, evidence, fix }) => [row(id, evidence), row("", `Mend: ${fix}`)])]
      : ["Readiness: nothing was found wanting."],
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}
