import type { Detector, Task } from "proofloop/sdk";
import { toml } from "./support/toml.ts";
import { at, has, textsOf } from "./support/tree.ts";
import { quoted } from "./support/words.ts";

export const hatch: Detector = {
  name: "hatch",
  files: ["hatch.toml", "pyproject.toml"],
  async detect(project) {
    const [file = ""] = project.matches;
    const config = await project.read(file, toml);
    const envs = file === "hatch.toml" ? at(config, "envs") : at(config, "tool", "hatch", "envs");
    const tasks = envs.entries().flatMap(([env, settings]) => {
      const scripts = env.startsWith("hatch-") ? [] : at(settings, "scripts").entries();
      const call = (name: string): string => `hatch run ${quoted(env === "default" ? name : `${env}:${name}`)}`;
      const expand = (step: string, own: string): string =>
        step !== own && has(settings, "scripts", step) ? call(step) : step;
      return scripts.map(
        ([name, script, line]): Task => ({
          name: env === "default" || env === name ? name : name === "run" ? env : `${env}:${name}`,
          command: call(name),
          runs: textsOf(script)
            .map((step) => expand(step, name))
            .join("\n"),
          source: { file, line },
        }),
      );
    });
    const source = { file, line: at(envs, "hatch-test").line };
    return {
      checks: has(envs, "hatch-test") ? [{ command: "hatch test", kind: "test", confidence: 0.85, source }] : [],
      tasks,
    };
  },
};
