import { join } from "node:path";
import { writeWhole } from "./files.ts";
import { Git } from "./git.ts";
import { temporaryFolder } from "./paths.ts";

// It must work for someone with no git identity, or with hooks and signing set for every repository.
const SETTINGS = {
  "user.name": "Proofloop demo",
  "user.email": "demo@localhost",
  "commit.gpgSign": "false",
  "core.hooksPath": ".git/hooks",
};

/** A new repository in a temporary folder, with `files` as its one commit on main. */
export function sampleRepository(prefix: string, files: Record<string, string>, subject: string): string {
  const folder = temporaryFolder(prefix);
  for (const [path, text] of Object.entries(files)) writeWhole(join(folder, path), text);
  const git = new Git(folder);
  git.run(["init", "--quiet", "--template="]);
  git.run(["symbolic-ref", "HEAD", "refs/heads/main"]);
  for (const setting of Object.entries(SETTINGS)) git.run(["config", ...setting]);
  git.run(["add", "--force", "."]);
  git.run(["commit", "--quiet", "-m", subject]);
  return folder;
}
