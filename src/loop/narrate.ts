import type { AgentEvent } from "proofloop/sdk";

const LONGEST_LINE = 65_536;

/**
 * Turns an agent's events into its latest activity: the tool in use, or the last line that it said. Only whole lines
 * count, since half of a secret cannot be recognised.
 */
export function narrator(tell: (text: string) => void): (event: AgentEvent) => void {
  let unfinished = "";
  const say = (lines: string[]): void => {
    const line = lines.findLast((line) => line.length <= LONGEST_LINE && line.trim());
    if (line) tell(`"${line.trim()}"`);
  };
  return (event) => {
    if (event.type === "tool") {
      const text = `${event.name} ${event.detail ?? ""}`;
      tell(text.length > LONGEST_LINE ? event.name : text);
    } else if (event.type === "reply") {
      unfinished = "";
      say(event.text.split("\n"));
    } else if (event.type === "text") {
      const lines = event.text.split("\n");
      lines[0] = unfinished.length > LONGEST_LINE ? unfinished : unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      say(lines);
    }
  };
}
