import { spawnSync } from "node:child_process";
import { sdkDeclarations } from "./sdk-declarations.ts";

const FLAGS: string[] = [
  "--compile",
  "--minify",
  "--bytecode",
  "--format=esm",
  "--splitting",
  // Without --aot this drops only the tools of the `bun` command, and no API that a plugin may call.
  "--trim",
  // The binary runs inside other people's projects: their .env and their bunfig preload must not load.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
  // Lets a plugin import packages that lie beside it.
  "--compile-autoload-package-json",
  `--define=SDK_DECLARATIONS=${JSON.stringify(sdkDeclarations())}`,
];

/** Compiles the program to `file`, with `more` flags for `bun build`. */
export function compile(file: string, more: string[]): void {
  const args = ["build", ...FLAGS, "src/main.ts", "--outfile", file, ...more];
  const { status } = spawnSync(process.execPath, args, { stdio: ["ignore", "ignore", "inherit"] });
  if (status !== 0) throw new Error(`Could not compile ${file}. The cause is printed above.`);
}
