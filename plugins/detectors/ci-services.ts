import type { Detector, Mention } from "proofloop/sdk";
import { ABOUT_TESTS, labelled, SHIPS, step } from "./support/ci.ts";
import { at, has, strings, type Tree } from "./support/tree.ts";
import { yaml } from "./support/yaml.ts";

const service = (name: string, glob: string, read: (file: string, config: Tree) => Mention[]): Detector => ({
  name,
  files: [glob],
  async detect({ matches: [file = ""], read: readFile }) {
    return { checks: [], mentions: (await readFile(file, (text) => read(file, yaml(text)))) ?? [] };
  },
});

/** The lines of a list share one shell, so a `cd` holds for those after it. */
function session(file: string, lines: Tree[], more: Partial<Mention>): Mention[] {
  let folder: string | undefined;
  return lines.map((line) => {
    const mention = step(file, line, { ...more, ...(folder && { folder }) });
    const target = /^cd (\S+)$/.exec(line.text ?? "")?.[1];
    if (target) folder = `${folder ?? "."}/${target}`;
    return mention;
  });
}

export const gitlabCi: Detector = service("gitlab-ci", ".gitlab-ci.{yml,yaml}", (file, config) =>
  config.entries().flatMap(([name, job]) => {
    const label = `${name} ${at(job, "stage").text ?? ""}`;
    if (SHIPS.test(label) || at(job, "allow_failure").text === "true" || at(job, "when").text === "manual") return [];
    const script = at(job, "script");
    const lines = script.text === undefined ? script.items().flatMap(strings) : [script];
    return [
      ...session(file, strings(at(job, "before_script")), { job: name }),
      ...session(file, lines, { job: name, aboutTests: ABOUT_TESTS.test(label) }),
    ];
  }),
);

export const travis: Detector = service("travis", ".travis.yml", (file, config) =>
  [config, ...at(config, "jobs", "include").items(), ...at(config, "matrix", "include").items()]
    .filter((job) => !SHIPS.test(at(job, "stage").text ?? ""))
    .flatMap((job, index) => {
      const common = { job: String(index), confidence: 0.45 };
      const before = ["before_install", "install", "before_script"].flatMap((phase) =>
        session(file, strings(at(job, phase)), common),
      );
      return [...before, ...session(file, strings(at(job, "script")), { ...common, aboutTests: true })];
    }),
);

export const circleCi: Detector = service("circleci", ".circleci/config.{yml,yaml}", (file, config) =>
  [...at(config, "jobs").entries(), ...at(config, "commands").entries()]
    .filter(([name]) => !SHIPS.test(name))
    .flatMap(([name, job]) =>
      at(job, "steps")
        .items()
        .filter((each) => has(each, "run"))
        .map((each) => {
          const run = at(each, "run");
          const folder = at(run, "working_directory").text;
          const label = labelled(at(run, "name").text, name);
          return step(file, has(run, "command") ? at(run, "command") : run, {
            job: name,
            ...label,
            ...(folder && { folder }),
          });
        }),
    ),
);

const SCRIPT_KEY = /^(script|bash|commands?|\w+_script)$/;
const VISIT_LIMIT = 5000;

/** Services that differ in little but how deep the scripts stand. Each is labelled by the names and keys above it. */
function scriptsIn(file: string, config: Tree): Mention[] {
  let visits = 0;
  const visit = (node: Tree, above: string): Mention[] => {
    if (visits++ > VISIT_LIMIT || above.length > 500) return [];
    const label = [above, ...["name", "displayName", "label", "job"].map((key) => at(node, key).text ?? "")].join(" ");
    if (SHIPS.test(label)) return [];
    return [
      ...node.items().flatMap((item) => visit(item, label)),
      ...node.entries().flatMap(([key, value]) => {
        const inner = `${label} ${key.replaceAll("_", " ")}`;
        if (!SCRIPT_KEY.test(key)) return visit(value, inner);
        const more = { job: above, aboutTests: ABOUT_TESTS.test(inner), confidence: 0.45 };
        return SHIPS.test(key) ? [] : session(file, strings(value), more);
      }),
    ];
  };
  return visit(config, "");
}

export const otherServices: Detector[] = [
  service("azure-pipelines", "{,.}azure-pipelines.{yml,yaml}", scriptsIn),
  service("bitbucket-pipelines", "bitbucket-pipelines.yml", scriptsIn),
  service("buildkite", ".buildkite/pipeline.{yml,yaml}", scriptsIn),
  service("cirrus", ".cirrus.{yml,yaml}", scriptsIn),
  service("woodpecker", "{.woodpecker,.drone,.woodpecker/*}.{yml,yaml}", scriptsIn),
];
