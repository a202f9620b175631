import { main } from "./cli/main.ts";
import { flushed } from "./cli/output.ts";
import { addGitShellToPath } from "./system/processes/windows-path.ts";

// Nothing may touch the standard streams first, since the confined program takes them over as they are.
if (process.argv[2] === "--landlock")
  (await import("./system/sandbox/landlock-launcher.ts")).launch(process.argv.slice(3));

addGitShellToPath();
const code: number = await main(process.argv.slice(2));
// Output to a pipe may still be on its way, and a stray timer must not keep the process alive.
await flushed();
process.exit(code);
