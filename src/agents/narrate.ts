import type { AgentEvent } from "proofloop/sdk";

const LONGEST_LINE = 65_536;
/** A line of JSON, or a code fence. The object that closes a reply is for the core. */
const NOT_WORDS = /^\s*(?:[{}\]]|\[\s*(?:[{"]|$)|"[^"]*"\s*(?::|,?\s*$)|```|~~~)/;

/**
 * Turns an agent's events into its latest activity: the tool in use, or the last line that it said. Only whole lines
 * count, since half of a secret cannot be recognised.
 */
export function narrator(tell: (text: string) => void): (event: AgentEvent) => void {
  let unfinished = "";
  const say = (lines: string[]): void => {
    const line = lines.findLast((line) => line.length <= LONGEST_LINE && line.trim() && !NOT_WORDS.test(line));
    if (line) tell(`"${line.trim()}"`);
  };
  return (event) => {
    if (event.type === "tool") {
      const text = `${event.name} ${event.detail ?? ""}`;
      tell(text.length > LONGEST_LINE ? event.name : text);
    } else if (event.type === "reply") {
      unfinished = "";
      say(event.text.split("\n"));
    } else if (event.type === "progress") {
      say(event.text.split("\n"));
    } else if (event.type === "text") {
      const lines = event.text.split("\n");
      lines[0] = unfinished.length > LONGEST_LINE ? unfinished : unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      say(lines);
    }
  };
}
