import { main } from "./cli/main.ts";
import { flushed } from "./cli/output.ts";
import { addGitShellToPath } from "./system/processes/windows-path.ts";

addGitShellToPath();
const code: number = await main(process.argv.slice(2));
// Output to a pipe may still be on its way, and a stray timer must not keep the process alive.
await flushed();
process.exit(code);
