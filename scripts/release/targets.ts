import { VERSION } from "../../src/system/runtime.ts";

/** Each target, with the npm package that holds Bun's runtime for it. */
export const RUNTIMES = {
  "linux-x64": "@oven/bun-linux-x64",
  "linux-arm64": "@oven/bun-linux-aarch64",
  "linux-x64-musl": "@oven/bun-linux-x64-musl",
  "darwin-arm64": "@oven/bun-darwin-aarch64",
  "darwin-x64": "@oven/bun-darwin-x64",
  "windows-x64": "@oven/bun-windows-x64",
} as const;

export type Target = keyof typeof RUNTIMES;

export const isTarget = (name: string): name is Target => Object.hasOwn(RUNTIMES, name);
export const TARGETS: Target[] = Object.keys(RUNTIMES).filter(isTarget);

/** This machine, named like a target. */
export function hostName(): string {
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
  const libc = process.platform === "linux" && !header.glibcVersionRuntime ? "-musl" : "";
  return `${process.platform === "win32" ? "windows" : process.platform}-${process.arch}${libc}`;
}

export const programName = (name: string, target: Target): string => (target === "windows-x64" ? `${name}.exe` : name);

/** The one folder in a target's archive. */
export const folderName = (target: Target): string => `proofloop-${VERSION}-${target}`;

export const archiveName = (target: Target): string =>
  `${folderName(target)}.${target === "windows-x64" ? "zip" : "tar.gz"}`;
