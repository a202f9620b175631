// Which sandboxes work on this machine, and how to keep a project from using one.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { BINARY, writeFiles } from "./project.ts";

const works = (program, ...args) => spawnSync(program, args).status === 0;

export const HAS = {
  bubblewrap: works("bwrap", "--dev-bind", "/", "/", "--unshare-net", "true"),
  landlock: process.platform === "linux" && works(BINARY, "--landlock", "[]"),
};

/** Has bubblewrap fail, as it does where user namespaces are restricted. */
export function withoutBubblewrap(project) {
  writeFiles(project.root, {
    "broken/bwrap": "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1\n",
  });
  project.env.PATH = `${path.join(project.root, "broken")}:${project.env.PATH}`;
}

/** The kernel takes sixteen layers of Landlock rules, and no more. */
export function withoutAnySandbox(project) {
  withoutBubblewrap(project);
  const layers = Array.from({ length: HAS.landlock ? 16 : 0 }, () => [BINARY, "--landlock", "[]"]);
  project.command = [...layers.flat(), BINARY];
}
