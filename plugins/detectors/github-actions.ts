import type { Detector, Mention } from "proofloop/sdk";
import { labelled, SHIPS, step } from "./support/ci.ts";
import { at, has, strings, type Tree, textsOf } from "./support/tree.ts";
import { yaml } from "./support/yaml.ts";

const FILE_LIMIT = 40;
const PLAIN = /^[\w ,=./"'+:-]{0,100}$/;
/** In a matrix, the entry for Linux is the one most likely to hold anywhere. */
const FOREIGN = /^(macos|windows)/i;
/** The inputs through which common actions are given shell to run. */
const INPUTS = ["run", "command"];

/** The first value of an expression that names an `env` entry or a part of the job's matrix. */
function firstValue(expression: string, [own, job, workflow]: (Tree | undefined)[]): string | undefined {
  const [context, name = "", ...path] = expression.split(".");
  if (expression === "github.workspace") return ".";
  if (/token|secret|key|pass/i.test(expression)) return;
  if (context === "env") {
    const value = [own, job, workflow].map((scope) => at(scope, "env", name).text).find(Boolean);
    return value && /^([a-z][\w./-]{0,19}|-.*)$/.test(value) ? value : undefined;
  }
  if (context !== "matrix") return;
  const matrix = at(job, "strategy", "matrix");
  const isForeign = (entry: Tree): number => Number(entry.entries().some(([, { text = "" }]) => FOREIGN.test(text)));
  const included = at(matrix, "include")
    .items()
    .sort((a, b) => isForeign(a) - isForeign(b));
  const [first] = [...at(matrix, name).items(), ...included.map((entry) => at(entry, name))];
  // What the first entry leaves out is empty there.
  return first && (at(first, ...path).text ?? "");
}

/** An expression becomes its value if that is known and plain, and otherwise an unknown variable. */
const asShell = (text: string, scopes: (Tree | undefined)[]): string =>
  text
    .replace(/\$\{\{([^{}]*)\}\}/g, (_, expression: string) => {
      const value = firstValue(expression.trim(), scopes);
      return value !== undefined && PLAIN.test(value) ? value : "${EXPRESSION}";
    })
    .replace(/\$(GITHUB_WORKSPACE|PWD|\{(GITHUB_WORKSPACE|PWD)\})(?=\/)/g, ".");

function scriptOf(each: Tree): Tree | undefined {
  if (has(each, "run")) return at(each, "run");
  const input = INPUTS.map((name) => at(each, "with", name)).find(({ text }) => text);
  const program = /^actions-rs\/cargo@/.test(at(each, "uses").text ?? "") ? "cargo " : "";
  return input && { ...input, text: `${program}${input.text} ${at(each, "with", "args").text ?? ""}` };
}

function mentionsOf(file: string, workflow: Tree): Mention[] {
  const on = at(workflow, "on");
  const events = [...textsOf(on), ...on.entries().map(([event]) => event)];
  const isAction = has(workflow, "runs");
  const gates =
    events.some((event) => /^(pull_request|merge_group|workflow_call)/.test(event)) ||
    ((events.includes("push") || isAction) && !SHIPS.test(file));
  const jobs = isAction ? [[file, at(workflow, "runs")] as const] : at(workflow, "jobs").entries();
  return jobs.flatMap(([id, job]) => {
    const onWindows = strings(at(job, "runs-on")).some(({ text = "" }) => text.startsWith("windows"));
    const counts = gates && !SHIPS.test(id) && !onWindows && at(job, "continue-on-error").text !== "true";
    return at(job, "steps")
      .items()
      .filter((each) => at(each, "continue-on-error").text !== "true")
      .flatMap((each) => {
        const run = scriptOf(each);
        if (!run?.text) return [];
        const scopes = [each, job, workflow];
        const places = [each, at(job, "defaults", "run"), at(workflow, "defaults", "run")];
        const folder = places.map((place) => at(place, "working-directory").text).find(Boolean);
        return step(file, run, {
          script: asShell(run.text, scopes),
          job: id,
          ...(folder && { folder: asShell(folder, scopes) }),
          ...labelled(at(each, "name").text, `${id} ${at(job, "name").text}`),
          ...(!counts && { confidence: 0.2, gates: false }),
        });
      });
  });
}

export const githubActions: Detector = {
  name: "github-actions",
  files: [
    ".{github,gitea,forgejo}/workflows/{ci,test,main,build}*.{yml,yaml}",
    ".{github,gitea,forgejo}/workflows/*.{yml,yaml}",
    ".github/actions/*/action.{yml,yaml}",
  ],
  async detect(project) {
    const files = project.matches.slice(0, FILE_LIMIT);
    const found = await Promise.all(files.map((file) => project.read(file, (text) => mentionsOf(file, yaml(text)))));
    return { checks: [], mentions: found.flatMap((mentions) => mentions ?? []) };
  },
};
