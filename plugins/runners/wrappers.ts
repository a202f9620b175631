// Tools that only start another command, to measure its coverage or to give it an environment.
import type { Runner, Starts } from "proofloop/sdk";
import { configOf, NODE } from "./support/projects.ts";

const wrapper = (name: string, valued: string, starts: Starts = {}, more: Partial<Runner> = {}): Runner => ({
  name,
  programs: [name],
  checks: [],
  starts: { ...starts, ...(valued && { valued: valued.split(" ") }) },
  ...more,
});

const istanbul = (name: string, valued: string, leaves: string[]): Runner =>
  wrapper(
    name,
    `-r --reporter -x --exclude -n --include -e --extension --lines --branches --functions --statements ${valued}`,
    { except: ["report", "merge", "check-coverage", "instrument"] },
    {
      needs: NODE,
      settings: [configOf(name), `.${name}rc*`],
      manifests: [{ files: ["package.json"], keys: [name] }],
      source: { silences: `(?:istanbul|${name}) ignore` },
      leaves,
    },
  );

const RUN = { after: "run" };
const UV = "--with --with-requirements -p --python --resolution --env-file";

export const wrappers = (): Runner[] => [
  istanbul("nyc", "-i --require --report-dir", [".nyc_output"]),
  istanbul("c8", "-o --reports-dir", []),
  wrapper(
    "coverage",
    "--source --rcfile --include --omit --data-file --context --concurrency",
    { ...RUN, interpreter: "python" },
    {
      settings: [".coveragerc*"],
      manifests: [{ files: ["pyproject.toml"], keys: ["tool.coverage"] }],
      source: { silences: "pragma: no cover" },
      leaves: ["htmlcov"],
    },
  ),
  wrapper("dotenv", "-e -v -c"),
  wrapper("uv", `${UV} --group --only-group --no-group --extra --package --project --directory`, RUN),
  wrapper("uvx", `${UV} --from`),
  wrapper("poetry", "-C", RUN),
  wrapper("pipenv", "", RUN),
  wrapper("pipx", "--spec --python", RUN),
  wrapper("rye", "", RUN),
  wrapper("pixi", "-e --environment --manifest-path", RUN),
  wrapper("conda", "-n --name -p --prefix", RUN, { aliases: ["mamba", "micromamba"] }),
  wrapper("bundle", "", { after: "exec" }),
];
