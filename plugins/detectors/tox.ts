import type { Detector } from "proofloop/sdk";
import { citeAny } from "./support/cite.ts";

export const tox: Detector = {
  name: "tox",
  files: ["{tox.ini,tox.toml,pyproject.toml,setup.cfg}"],
  async detect(project) {
    const source = await citeAny(project, project.matches, /^\[(testenv|(tool\.tox\.)?env_run_base|tool\.tox)\]/m);
    // `-e py` is the default environment on the Python at hand; the whole list needs every version.
    return { checks: source ? [{ command: "tox -e py", kind: "test", confidence: 0.55, source }] : [] };
  },
};
