import { plain } from "../system/text.ts";
import { forContract } from "../views/named-contract.ts";

const lastWrites = new Map<NodeJS.WriteStream, Promise<unknown>>();

let frame: ((lines: string) => string) | undefined;

/** As it is, so only for text whose escape codes are our own. */
export function write(stream: NodeJS.WriteStream, text: string): void {
  lastWrites.set(stream, new Promise((done) => stream.write(text, done)));
}

/** Passes all lines for the terminal through `framed`, which keeps a panel out of their way. */
export function frameLines(framed: typeof frame): void {
  frame = framed;
}

function writeLine(stream: NodeJS.WriteStream, line: string): void {
  write(stream, frame && stream.isTTY ? frame(`${line}\n`) : `${line}\n`);
}

/**
 * Waits for all that was printed to leave this process, and gives each stream's last error, if any. Bun answers an empty
 * write at once, so that cannot tell.
 */
export const flushed = (): Promise<unknown[]> => Promise.all(lastWrites.values());

export function print(text: string): undefined {
  writeLine(process.stdout, plain(text));
}

/** Lines from `paint`, which has cleaned their text. */
export function printPainted(lines: string[]): undefined {
  writeLine(process.stdout, lines.join("\n"));
}

export function warn(text: string): undefined {
  writeLine(process.stderr, plain(text));
}

/** JSON may hold these as they are, and a terminal would obey them. */
const UNSAFE_IN_JSON = /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** One line of JSON. */
export function printJson(value: unknown): undefined {
  writeLine(process.stdout, JSON.stringify(value).replace(UNSAFE_IN_JSON, escaped));
}

/** Prints a command's result, as JSON if `--json` was given. */
export const report = (json: boolean | undefined, value: unknown, text: string): undefined =>
  json ? printJson(value) : print(text);

/** The same for a text that suggests commands, which must reach the same loop. */
export const advise = (flags: { json?: boolean; contract?: string }, value: unknown, text: string): undefined =>
  report(flags.json, value, forContract(text, flags.contract));
