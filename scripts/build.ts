// Compiles dist/proofloop. Arguments are passed on to `bun build`.
import { spawnSync } from "node:child_process";
import { sdkDeclarations } from "./sdk-declarations.ts";

const FLAGS: string[] = [
  "--compile",
  "--minify",
  "--bytecode",
  "--format=esm",
  "--splitting",
  // The binary runs inside other people's projects: their .env and their bunfig preload must not load.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
  // Lets a plugin import packages that lie beside it.
  "--compile-autoload-package-json",
  `--define=SDK_DECLARATIONS=${JSON.stringify(sdkDeclarations())}`,
];

const args: string[] = ["build", ...FLAGS, "src/main.ts", "--outfile", "dist/proofloop", ...process.argv.slice(2)];
const { status } = spawnSync(process.execPath, args, { stdio: ["ignore", "ignore", "inherit"] });
if (status === 0) console.log("Built dist/proofloop");
process.exit(status ?? 1);
