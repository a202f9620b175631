import fs from "node:fs";
import path from "node:path";
import { Loop } from "../support/loop.ts";
import { BINARY, until, writeFiles } from "../support/project.ts";

const TOOLS = "git sh cat wc grep sleep touch mkdir rm mv ln ps".split(" ");

/** The shop, with a PATH that holds a few tools and stand-ins, and never a real agent. */
export class Shop extends Loop {
  constructor({ programs = {}, withContract = true, ...options } = {}) {
    super(options);
    if (!withContract)
      this.sh(options.git === false ? "rm loop-contract.md" : "git rm -q loop-contract.md; git commit -qm bare");
    const bin = path.join(this.root, "bin");
    fs.mkdirSync(bin);
    for (const tool of TOOLS.filter((name) => Bun.which(name))) fs.symlinkSync(Bun.which(tool), path.join(bin, tool));
    writeFiles(bin, programs);
    this.env.PATH = bin;
  }

  get agents() {
    return ["--maker", path.join(this.box, "maker"), "--checker", path.join(this.box, "checker")];
  }
}

/** A project whose check discovery finds. The stand-in for npm runs the shop's test. */
export const DISCOVERABLE = {
  withContract: false,
  files: { "package.json": JSON.stringify({ scripts: { test: "mocha", lint: "eslint ." } }) },
  programs: { npm: "#!/bin/sh\nexec sh test/total.sh\n" },
};

export const KEYS = { enter: "\r", down: "\x1b[B", up: "\x1b[A", space: " ", interrupt: "\x03", clear: "\x15" };

/** Runs the binary in a pseudo-terminal. Each step waits for a text, and then types its keys. */
export async function converse(project, args, steps) {
  let [screen, seen] = ["", 0];
  const decoder = new TextDecoder();
  const data = (_, bytes) => {
    screen += decoder.decode(bytes, { stream: true });
  };
  const child = Bun.spawn([BINARY, ...args], {
    cwd: project.dir,
    env: { ...project.env, TERM: "xterm" },
    terminal: { cols: 160, rows: 50, data },
  });
  try {
    for (const [text, ...keys] of steps) {
      await until(() => screen.includes(text, seen), `"${text}"`).catch((error) => {
        throw new Error(`${error.message} in:\n${screen}`);
      });
      seen = screen.indexOf(text, seen);
      for (const key of keys) child.terminal.write(key);
    }
    return { code: await child.exited, screen };
  } finally {
    child.kill();
    child.terminal.close();
  }
}
