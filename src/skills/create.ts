import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { stringify } from "yaml";
import { Refusal } from "../system/errors.ts";
import { writeWhole } from "../system/files.ts";
import { hashAt } from "./content.ts";
import { LONGEST_DESCRIPTION, SKILL_FILE } from "./format.ts";
import { foldersOf } from "./homes.ts";

/** Writes one SKILL.md, and links the other agents' folders to it, so that an edit reaches them all. */
export function create(root: string, name: string, description: string): { file: string; links: string[] } {
  if (!description || description.length > LONGEST_DESCRIPTION)
    throw new Refusal(`A description has 1 to ${LONGEST_DESCRIPTION} characters.`, "Say when to use the skill.");
  const [home = "", ...links] = foldersOf(root, name);
  const taken = [home, ...links].find((folder) => hashAt(join(root, folder)) !== undefined);
  if (taken) throw new Refusal(`${taken} exists.`, "Edit it, or choose another name.");
  const body = `# ${name}\n\n## Steps\n\n1. What to do first.\n\n## Check\n\nThe command that shows that it worked.\n`;
  writeWhole(join(root, home, SKILL_FILE), `---\n${stringify({ name, description }, { lineWidth: 0 })}---\n\n${body}`);
  for (const link of links) {
    mkdirSync(dirname(join(root, link)), { recursive: true });
    symlinkSync(relative(dirname(link), home), join(root, link), "junction");
  }
  return { file: `${home}/${SKILL_FILE}`, links };
}
