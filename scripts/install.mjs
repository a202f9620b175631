import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Installs the locked dependencies of the package in `folder`, unless they are in place. */
export function install(folder) {
  const stamp = join(folder, "node_modules", ".installed");
  const wanted = createHash("sha256")
    .update(readFileSync(join(folder, "package-lock.json")))
    .digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;

  const options = { cwd: folder, stdio: "inherit" };
  const { status } = process.versions.bun
    ? spawnSync(process.execPath, ["install", "--no-save"], options)
    : spawnSync("npm ci --include=dev --loglevel=error", { ...options, shell: true });
  if (status !== 0) throw new Error(`Could not install the dependencies of ${folder}. The cause is printed above.`);
  writeFileSync(stamp, wanted);
}
