// The goal as it stands in a contract's body. Pure.
import { fenced } from "../system/text.ts";

/** One short line of words, which has no Markdown to rewrite and is too short to wrap. */
const PLAIN_LINE = /^(?=.{1,80}$)[A-Za-z](?: ?[\p{Script=Latin}\d.,;:?!'"()/%=+-])*$/u;
const QUOTED = /^<!-- prettier-ignore -->\n(`{3,})text\n(.*)\n\1$/su;

/** A formatter would turn `__init__.py` into `**init**.py`, so any other goal goes in a block that it leaves alone. */
export const bodyFromGoal = (goal: string): string =>
  PLAIN_LINE.test(goal) ? goal : `<!-- prettier-ignore -->\n${fenced(goal, "text")}`;

/** The body, or the text inside it if the whole body is such a block. */
export const goalFromBody = (body: string): string => (QUOTED.exec(body.trim())?.[2] ?? body).trim();
