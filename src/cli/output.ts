import { plain } from "../system/text.ts";

const lastWrites = new Map<NodeJS.WriteStream, Promise<unknown>>();

function writeLine(stream: NodeJS.WriteStream, line: string): void {
  lastWrites.set(stream, new Promise((done) => stream.write(`${line}\n`, done)));
}

/** Waits for all that was printed to leave this process. Bun answers an empty write at once, so that cannot tell. */
export const flushed = (): Promise<unknown> => Promise.all(lastWrites.values());

export function print(text: string): undefined {
  writeLine(process.stdout, plain(text));
}

export function warn(text: string): undefined {
  writeLine(process.stderr, plain(text));
}

/** One line of JSON. */
export function printJson(value: unknown): undefined {
  writeLine(process.stdout, JSON.stringify(value));
}

/** Prints a command's result, as JSON if `--json` was given. */
export const report = (json: boolean | undefined, value: unknown, text: string): undefined =>
  json ? printJson(value) : print(text);
