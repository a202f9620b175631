import { expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import path from "node:path";
import manifest from "../../package.json";
import { archiveName, folderName, hostName, isTarget } from "../../scripts/release/targets.ts";
import { installed, Project, ROOT } from "../support/project.ts";

const release = (...args) =>
  spawnSync(process.execPath, ["scripts/release/main.ts", ...args], { cwd: ROOT, encoding: "utf8" });
const host = hostName();
const canBuild =
  isTarget(host) && ["tar", "gzip", "sha256sum"].every(installed) && Bun.version === manifest.dependencies.bun;

test.if(canBuild)("this machine's archive has a checksum, a binary that runs, the manual and the licences", () => {
  using project = new Project({}, { git: false });
  expect(release("--out", project.dir, host)).toMatchObject({ status: 0 });
  expect(project.sh("ls -A").split("\n").sort()).toEqual(["SHA256SUMS", archiveName(host)]);
  expect(project.sh("sha256sum -c SHA256SUMS")).toBe(`${archiveName(host)}: OK`);

  const folder = folderName(host);
  expect(project.sh(`tar -xzf ${archiveName(host)}; ${folder}/proofloop --version`)).toBe(manifest.version);
  for (const part of ["README.md", "CONTRIBUTING.md", "docs", "examples"])
    expect(project.sh(`diff -r ${folder}/${part} "${ROOT}/${part}"`)).toBe("");
  const notices = project.read(path.join(folder, "THIRD-PARTY-NOTICES.txt"));
  expect(notices).toContain(`\nBun ${Bun.version} (MIT)`);
  expect(notices).toContain(`\nyaml ${manifest.dependencies.yaml} (ISC)\n\nCopyright`);
  expect(notices).toMatch(/^fdir \d/m);
  expect(notices).not.toMatch(/^typescript \d/m);
});

test("an unknown target is refused before anything is built", () => {
  using project = new Project({}, { git: false });
  const { status, stderr } = release("--out", project.dir, "linux-x64", "linux-x86");
  expect(status).toBe(2);
  expect(stderr).toMatch(/no target "linux-x86"[\s\S]*linux-arm64/);
  expect(project.sh("ls -A")).toBe("");
});
