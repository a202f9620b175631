// Packs the working tree as a release would, and installs it as a user would.
import fs from "node:fs";
import path from "node:path";
import { Project, ROOT } from "../support/project.ts";

/** A folder with the package as `tarball` and at the git `url`. Installs use the caller's registry settings. */
export class Shelf extends Project {
  tarball: string;
  url: string;

  constructor() {
    super({}, { git: false, folder: "proofloop" });
    const listed = this.sh(`git -C "${ROOT}" -c safe.directory='*' ls-files -z --cached --others --exclude-standard`);
    for (const file of listed.split("\0").filter((name) => name && fs.existsSync(path.join(ROOT, name)))) {
      fs.cpSync(path.join(ROOT, file), path.join(this.dir, file));
    }
    this.sh("git init -q; git add -A; git commit -qm release");
    this.tarball = path.join(this.box, this.sh('npm pack --silent --pack-destination "$BOX"'));
    this.url = `git+file://${this.dir}`;
  }

  /** Runs an installer in a new folder, whose name has a space, and returns that folder. */
  async install(name, command, env = (_folder) => ({})) {
    const folder = path.join(this.root, `an install of ${name}`);
    fs.mkdirSync(folder);
    fs.writeFileSync(path.join(folder, "package.json"), "{}");
    // `npm run` exports its settings, and this project's must not reach the install.
    const own = Object.entries(process.env).filter(
      ([key]) => !/^npm_(?!config_(registry|cache|userconfig)$)/.test(key),
    );
    const installer = Bun.spawn(command, {
      cwd: folder,
      env: { ...Object.fromEntries(own), ...env(folder) },
      stdout: "ignore",
      stderr: "pipe",
    });
    const errors = await installer.stderr.text();
    if ((await installer.exited) !== 0) throw new Error(`${command.join(" ")} failed:\n${errors.slice(-2000)}`);
    return folder;
  }
}
