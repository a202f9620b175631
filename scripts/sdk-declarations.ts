import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** The declarations of sdk/, by file name, for `plugin new` to write. */
export function sdkDeclarations(): Record<string, string> {
  const folder = mkdtempSync(join(tmpdir(), "proofloop-sdk-"));
  try {
    const flags = ["--ignoreConfig", "--declaration", "--emitDeclarationOnly", "--noCheck", "--outDir", folder];
    execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...flags, "sdk/index.ts"], { stdio: "inherit" });
    return Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
