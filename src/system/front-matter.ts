// The YAML at the top of a Markdown file.

const isFence = (line = ""): boolean => line.trimEnd() === "---";

/** The index of the first line that is not blank, whether it `opens` front matter, and the index of its end or -1. */
export function fencesOf(lines: string[]): { open: number; opens: boolean; close: number } {
  const open = lines.findIndex((line) => line.trim() !== "");
  return { open, opens: isFence(lines[open]), close: lines.findIndex((line, index) => index > open && isFence(line)) };
}

/** To follow a complaint about `yaml`, since this cause cannot be seen. Text from a web page often has it. */
export const pasteHint = (yaml = ""): string =>
  yaml.includes("\u00a0") ? " It has a no-break space, which YAML does not take for a space. Type a plain one." : "";
