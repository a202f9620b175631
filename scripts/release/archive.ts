import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compile } from "../compile.ts";
import { noticesOf } from "./notices.ts";
import { runtimeFor } from "./runtime.ts";
import { archiveName, folderName, programName, type Target } from "./targets.ts";

const MANUAL: string[] = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "docs", "examples"];

// Unpacked by root, the files would otherwise belong to whoever has the builder's user id. GNU's and BSD's tar differ.
const TAR: string[] =
  process.platform === "darwin"
    ? ["tar", "--uid", "0", "--gid", "0", "--numeric-owner", "--no-mac-metadata", "--no-xattrs", "-czf"]
    : ["tar", "--owner=0", "--group=0", "--numeric-owner", "-czf"];
// Windows has no zip, but its own tar writes that format.
const ZIP: string[] =
  process.platform === "win32" ? [`${process.env.SystemRoot}\\System32\\tar.exe`, "-acf"] : ["zip", "-qrX"];

/** Builds the archive of `target` in the folder `out`. */
export function buildArchive(target: Target, out: string): void {
  const work = mkdtempSync(join(out, ".work-"));
  try {
    const [name, archive, metafile] = [folderName(target), archiveName(target), join(work, "meta.json")];
    mkdirSync(join(work, name));
    compile(join(work, name, programName("proofloop", target)), [
      `--target=bun-${target}`,
      `--compile-executable-path=${runtimeFor(target, work)}`,
      `--metafile=${metafile}`,
    ]);
    for (const path of MANUAL) cpSync(path, join(work, name, path), { recursive: true });
    writeFileSync(join(work, name, "THIRD-PARTY-NOTICES.txt"), noticesOf(metafile));
    const [program = "", ...flags] = archive.endsWith(".zip") ? ZIP : TAR;
    execFileSync(program, [...flags, archive, name], { cwd: work });
    renameSync(join(work, archive), join(out, archive));
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}
