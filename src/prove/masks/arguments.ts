export interface Arguments {
  /** Each option with its value, or "" if it takes none. */
  options: [string, string][];
  operands: string[];
}

/**
 * Reads another program's command line. `valued` lists the options that take a value. Once `leading` operands have been
 * read, or after `--`, all the rest are operands.
 */
export function readArguments(args: readonly string[], valued: string, leading = 1): Arguments {
  const takesValue = new Set(valued.split(" "));
  const [options, operands]: [Arguments["options"], string[]] = [[], []];
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    if (operands.length >= leading) return { options, operands: [...operands, ...args.slice(index)] };
    if (arg === "--") return { options, operands: [...operands, ...args.slice(index + 1)] };
    const equals = arg.startsWith("--") ? arg.indexOf("=") : -1;
    if (!/^-./.test(arg)) operands.push(arg);
    else if (equals > 0) options.push([arg.slice(0, equals), arg.slice(equals + 1)]);
    else if (takesValue.has(arg)) options.push([arg, args[++index] ?? ""]);
    else if (takesValue.has(arg.slice(0, 2))) options.push([arg.slice(0, 2), arg.slice(2)]);
    else options.push([arg, ""]);
  }
  return { options, operands };
}

/** The values given to any of the options in `names`. */
export const valuesOf = ({ options }: Arguments, names: string): string[] =>
  options.filter(([name]) => names.split(" ").includes(name)).map(([, value]) => value);

export const optionOf = (given: Arguments, names: string): string | undefined => valuesOf(given, names).at(-1);

export function hasOption(given: Arguments, names: string): boolean {
  const value = optionOf(given, names);
  return value !== undefined && value !== "false";
}

/** `NAME=value` as its two parts. */
export function settingOf(word: string): [string, string] | undefined {
  const name = /^[A-Za-z_.][\w.-]*(?==)/.exec(word)?.[0];
  return name ? [name, word.slice(name.length + 1)] : undefined;
}
