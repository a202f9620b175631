// A Markdown page that keeps its stories in a block of JSON.

import type { ListReader } from "proofloop/sdk";
import { userStories } from "./user-stories.ts";

const BLOCK = /(?<=^```json[ \t]*\n)[^`]*(?:`(?!``)[^`]*)*(?=^```)/gm;

export const fenced: ListReader = {
  name: "fenced-stories",
  files: ["*"],
  read(list) {
    const blocks = [...list.text.matchAll(BLOCK)].filter(([json]) => json.includes('"passes"'));
    const [block, another] = blocks;
    if (!block || another) return undefined;
    // Blanks in place of the prose keep each offset and line number.
    return userStories.read({ ...list, text: list.text.slice(0, block.index).replace(/[^\n]/g, " ") + block[0] });
  },
};
