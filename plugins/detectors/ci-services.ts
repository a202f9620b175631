import type { Detector, Mention } from "proofloop/sdk";
import { ABOUT_TESTS, SHIPS, step } from "./support/ci.ts";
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
    return session(file, lines, { aboutTests: ABOUT_TESTS.test(label) });
  }),
);

export const travis: Detector = service("travis", ".travis.yml", (file, config) =>
  [config, ...at(config, "jobs", "include").items(), ...at(config, "matrix", "include").items()]
    .filter((job) => !SHIPS.test(at(job, "stage").text ?? ""))
    .flatMap((job) => session(file, strings(at(job, "script")), { aboutTests: true, confidence: 0.45 })),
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
          const aboutTests = ABOUT_TESTS.test(at(run, "name").text ?? name);
          return step(file, has(run, "command") ? at(run, "command") : run, { aboutTests, ...(folder && { folder }) });
        }),
    ),
);
