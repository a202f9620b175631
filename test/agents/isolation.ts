import os from "node:os";
import path from "node:path";

const outside = Object.values(os.networkInterfaces())
  .flat()
  .filter(({ internal }) => !internal);
if (outside.length > 0)
  throw new Error("Real agent CLIs run only where there is no network. Use `npm run test:agents`.");

/** The CLIs that this folder installed, and the system's own programs. */
export const CLEAN_PATH = [path.join(import.meta.dir, "node_modules/.bin"), "/usr/bin", "/bin"].join(":");
