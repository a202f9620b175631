export interface Flag {
  type: BooleanConstructor | StringConstructor;
  description: string;
  placeholder?: string;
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
  /** Returns the exit code, or nothing for 0. */
  run(input: Input<F>): Promise<number | undefined> | number | undefined;
}

export const defineCommand = <const F extends Flags>(command: Command<F>): Command => command as unknown as Command;

export const JSON_FLAG = { type: Boolean, description: "Print JSON" } as const;
export const CONTRACT_FLAG = {
  type: String,
  placeholder: "<file>",
  description: "The contract (default: loop-contract.md, here or above)",
} as const;
