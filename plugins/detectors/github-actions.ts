import type { Detector, Mention } from "proofloop/sdk";
import { ABOUT_TESTS, SHIPS, step } from "./support/ci.ts";
import { at, has, type Tree, textsOf } from "./support/tree.ts";
import { yaml } from "./support/yaml.ts";

const FILE_LIMIT = 40;

/** An expression becomes its value if that is a plain `env` entry, and otherwise an unknown variable. */
const asShell = (text: string, scopes: Tree[]): string =>
  text.replace(/\$\{\{([^{}]*)\}\}/g, (_, expression: string) => {
    const name = /^env\.(\w+)$/.exec(expression.trim())?.[1] ?? "";
    const value = scopes.map((scope) => at(scope, "env", name).text).find(Boolean);
    return value && /^[a-z][\w./-]{0,19}$/.test(value) && !/token|secret|key|pass/i.test(name)
      ? value
      : "${EXPRESSION}";
  });

function mentionsOf(file: string, workflow: Tree): Mention[] {
  const on = at(workflow, "on");
  const events = [...textsOf(on), ...on.entries().map(([event]) => event)];
  const gates =
    events.some((event) => /^(pull_request|merge_group|workflow_call)/.test(event)) ||
    (events.includes("push") && !SHIPS.test(file));
  return at(workflow, "jobs")
    .entries()
    .flatMap(([id, job]) =>
      at(job, "steps")
        .items()
        .filter((each) => at(each, "continue-on-error").text !== "true")
        .flatMap((each) => {
          const run = has(each, "run") ? at(each, "run") : at(each, "with", "run");
          if (!run.text) return [];
          const scopes = [each, job, workflow];
          const places = [each, at(job, "defaults", "run"), at(workflow, "defaults", "run")];
          const folder = places.map((place) => at(place, "working-directory").text).find(Boolean);
          return step(file, run, {
            script: asShell(run.text, scopes),
            ...(folder && { folder: asShell(folder, scopes) }),
            aboutTests: ABOUT_TESTS.test(`${at(each, "name").text} ${id}`),
            ...((!gates || SHIPS.test(id)) && { confidence: 0.2 }),
          });
        }),
    );
}

export const githubActions: Detector = {
  name: "github-actions",
  files: [
    ".{github,gitea,forgejo}/workflows/{ci,test,main,build}*.{yml,yaml}",
    ".{github,gitea,forgejo}/workflows/*.{yml,yaml}",
  ],
  async detect(project) {
    const files = project.matches.slice(0, FILE_LIMIT);
    const found = await Promise.all(files.map((file) => project.read(file, (text) => mentionsOf(file, yaml(text)))));
    return { checks: [], mentions: found.flatMap((mentions) => mentions ?? []) };
  },
};
