import { execFileSync, execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import lock from "../../package-lock.json" with { type: "json" };
import { Refusal } from "../../src/system/errors.ts";
import { hostName, programName, RUNTIMES, type Target } from "./targets.ts";

const CACHE: string = resolve("dist/runtimes");

/** Bun's executable for `target`, at the locked version. One that has to be fetched is unpacked into `folder`. */
export function runtimeFor(target: Target, folder: string): string {
  const name = RUNTIMES[target];
  const { version, integrity } = lock.packages[`node_modules/${name}`];
  if (Bun.version !== version) {
    throw new Refusal(`This is Bun ${Bun.version}, and a release is built with ${version}.`, "Use `npm run release`.");
  }
  if (target === hostName()) return process.execPath;

  const tarball = join(CACHE, `${name.slice(1).replace("/", "-")}-${version}.tgz`);
  mkdirSync(CACHE, { recursive: true });
  if (!existsSync(tarball)) {
    execSync(`npm pack --loglevel=error ${name}@${version}`, { cwd: CACHE, stdio: ["ignore", "ignore", "inherit"] });
  }
  const input = readFileSync(tarball);
  if (`sha512-${createHash("sha512").update(input).digest("base64")}` !== integrity) {
    rmSync(tarball);
    throw new Refusal(`${name} does not have the checksum in package-lock.json.`, "Run again to fetch it anew.");
  }
  execFileSync("tar", ["-xzf", "-"], { cwd: folder, input });
  return join(folder, "package/bin", programName("bun", target));
}
