import * as v from "valibot";
import { parse } from "yaml";
import { messageOf, Refusal } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { fencesOf, pasteHint } from "../system/front-matter.ts";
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

function fieldsOf(yaml: string): v.InferOutput<typeof Fields> {
  try {
    return v.parse(Fields, parse(yaml, { logLevel: "error", prettyErrors: false }));
  } catch (error) {
    const problem = v.isValiError(error)
      ? "needs a name and a description, both as text"
      : `is not YAML: ${messageOf(error)}`;
    throw new Refusal(`Its front matter ${problem}.${pasteHint(yaml)}`);
  }
}

/** The front matter of a SKILL.md. Without a name, the skill has that of its folder. */
export function readHeader(file: string, folderName: string): Header {
  const lines = readText(file, 1_000_000).trimStart().slice(0, LONGEST_HEADER).split("\n");
  const { opens, close } = fencesOf(lines);
  if (!opens || close < 0)
    throw new Refusal(`It has no front matter between two --- lines in its first ${LONGEST_HEADER} characters.`);
  const fields = fieldsOf(lines.slice(1, close).join("\n"));
  const name = (fields.name ?? folderName).trim().toLowerCase().replaceAll(" ", "-");
  return { name, description: fields.description, niche: fields.metadata.niche?.toLowerCase() };
}
