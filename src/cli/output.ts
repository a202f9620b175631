import { plain } from "../system/text.ts";

export function print(text: string): undefined {
  process.stdout.write(`${plain(text)}\n`);
}

export function warn(text: string): undefined {
  process.stderr.write(`${plain(text)}\n`);
}

/** One line of JSON. */
export function printJson(value: unknown): undefined {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

/** Prints a command's result, as JSON if `--json` was given. */
export const report = (json: boolean | undefined, value: unknown, text: string): undefined =>
  json ? printJson(value) : print(text);
