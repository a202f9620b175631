export interface Flag {
  type: BooleanConstructor | StringConstructor;
  description: string;
  /** Completions read it too: `<file>`, `<folder>`, or choices as in `<a|b>`. */
  placeholder?: string;
  /** What completions offer, where the placeholder does not say. */
  values?(): readonly string[] | Promise<readonly string[]>;
}

export type Flags = Record<string, Flag>;

export interface Input<F extends Flags = Flags> {
  flags: { [Name in keyof F]?: F[Name]["type"] extends BooleanConstructor ? boolean : string };
  /** The positional arguments, those after `--` included. */
  args: string[];
}

export interface Command<F extends Flags = Flags> {
  /** As in `<text>`, `[name]` or `<command...>`. */
  parameters?: string[];
  flags: F;
  examples: [string, ...string[]];
  /** An operator's power, which an agent in a loop may not use. */
  operatorOnly?: boolean;
  /**
   * Without --contract a command means the latest loop. With `scripted` it keeps to a committed loop-contract.md where no
   * terminal is attached, and with `own` it is left to decide.
   */
  loop?: "scripted" | "own";
  /** Returns the exit code, or nothing for 0. */
  run(input: Input<F>): Promise<number | undefined> | number | undefined;
}

export interface Listing {
  /** One or two words. */
  name: string;
  /** A command without one is for Proofloop's own use, and is not listed. */
  summary?: string;
  load(): Promise<{ command: Command }>;
}

export const flagName = (name: string): string =>
  name.length === 1 ? `-${name}` : `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

export const defineCommand = <const F extends Flags>(command: Command<F>): Command => command as unknown as Command;

export const JSON_FLAG = { type: Boolean, description: "Print JSON" } as const;
export const CONTRACT_FLAG = {
  type: String,
  placeholder: "<file>",
  description: "The contract (default: the latest loop's, or loop-contract.md)",
} as const;
