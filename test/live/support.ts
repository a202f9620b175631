import { writeFiles } from "../support/project.ts";

/** Holds a script until `release`, or until the test's folders are gone. */
export const hold = (name = "go") =>
  `touch "$BOX/at-${name}"; while [ -d "$BOX" ] && [ ! -e "$BOX/${name}" ]; do sleep 0.05; done`;
export const release = (loop, name = "go") => writeFiles(loop.box, { [name]: "" });

/** CSI, OSC, DCS, their C1 forms, a carriage return, a backspace and a direction override. */
export const HOSTILE = "a\x1b[41m\x1b[2Jb\x1b]0;title\x07c\x1bPq\x1b\\d\u009b41me\u009d0;t\u009cf\rg\bh\u202ei\u2066j";

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what must not be printed
export const UNSAFE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/;

/** What a terminal was sent, without line ends and the codes that the view itself uses. */
export const foreign = (bytes) =>
  // biome-ignore lint/suspicious/noControlCharactersInRegex: as above
  bytes.replace(/\r?\x1b\[(?:\?(?:2026|25|7)[hl]|2?K|J|2G|\d+A|[012]m|3[1236]m)\r?|\r+\n/g, "");

/** The output of a process so far. */
export function collect({ child }) {
  const output = { text: "" };
  child.stdout.on("data", (chunk) => {
    output.text += chunk;
  });
  return output;
}
