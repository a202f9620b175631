// Checks with stand-in tools, which can be analysed and also really run.
import { spawnSync } from "node:child_process";
import { analyseMasks } from "../../src/prove/masks/analyse.ts";
import { Project, writeFiles } from "../support/project.ts";

const TOOLS = ["tsc", "eslint", "mypy", "pytest", "custom"];
/** Notes that it ran, and fails if `$FAILING` starts its command line. */
const STAND_IN = `#!/bin/sh
case "\${0##*/} $*" in "$FAILING"*) echo >> "$BOX/failed"; exit 1;; esac
`;

export class Sample extends Project {
  constructor(files = {}) {
    super(files, { git: false });
    writeFiles(this.box, Object.fromEntries(TOOLS.map((tool) => [`bin/${tool}`, STAND_IN])));
    this.env.PATH = `${this.box}/bin:${this.env.PATH}`;
    this.env.FAILING = "nothing";
  }

  analyse(command) {
    return analyseMasks(command, this.dir, this.env);
  }

  /** The real exit code, with `failing` failing. */
  exitOf([program, ...args]: string[], failing = "tsc") {
    return spawnSync(program, args, { cwd: this.dir, env: { ...this.env, FAILING: failing }, stdio: "ignore" }).status;
  }
}

export const manifest = (scripts, more = {}) => JSON.stringify({ name: "sample", ...more, scripts }, null, 2);
