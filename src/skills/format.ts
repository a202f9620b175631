import * as v from "valibot";
import { parse } from "yaml";
import { Refusal } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { oneLine } from "../system/text.ts";

export const SKILL_FILE = "SKILL.md";
export const LONGEST_DESCRIPTION = 1024;
const LONGEST_HEADER = 16_000;

export interface Header {
  name: string;
  description: string;
  niche?: string;
}

const Fields = v.object({
  name: v.optional(v.string()),
  description: v.pipe(v.string(), v.trim(), v.nonEmpty()),
  metadata: v.fallback(v.object({ niche: v.optional(v.string()) }), {}),
});

/** A name becomes a folder, so this is also what keeps it inside the skills folder. */
export function checkName(name: string): string {
  if (name.length <= 64 && name.split("-").every((word) => /^[a-z0-9]+$/.test(word))) return name;
  throw new Refusal(
    `"${oneLine(name, 80)}" cannot name a skill.`,
    "Use up to 64 lower-case letters and digits, with single hyphens between words.",
  );
}

/** The front matter of a SKILL.md. Without a name, the skill has that of its folder. */
export function readHeader(file: string, folderName: string): Header {
  const text = readText(file, 1_000_000).trimStart();
  const [first, ...lines] = text.slice(0, LONGEST_HEADER).split("\n");
  const end = lines.findIndex((line) => line.trimEnd() === "---");
  if (first?.trimEnd() !== "---" || end < 0)
    throw new Refusal(`It has no front matter between two --- lines in its first ${LONGEST_HEADER} characters.`);
  const { success, output } = v.safeParse(Fields, parse(lines.slice(0, end).join("\n"), { logLevel: "error" }));
  if (!success) throw new Refusal("Its front matter needs a name and a description, both as text.");
  const name = (output.name ?? folderName).trim().toLowerCase().replaceAll(" ", "-");
  return { name, description: output.description, niche: output.metadata.niche?.toLowerCase() };
}
