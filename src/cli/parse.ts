import { typeFlag } from "type-flag";
import { Refusal } from "../system/errors.ts";
import { didYouMean } from "../system/suggest.ts";
import { type Command, flagName, type Input, type Listing } from "./command.ts";
import { COMMANDS } from "./table.ts";

export interface Invocation {
  command: Command;
  input: Input;
  /** Set if the user asked for help, and not for the command to run. */
  showHelp?: () => void;
}

/** The listed commands whose first word is `word`. */
export const familyOf = (word: string): Listing[] =>
  COMMANDS.filter(({ name, summary }) => summary && name.startsWith(`${word} `));

function listingFor([first = "", second]: string[]): Listing {
  const listing =
    COMMANDS.find(({ name }) => name === `${first} ${second}`) ?? COMMANDS.find(({ name }) => name === first);
  if (listing) return listing;
  if (first.startsWith("-")) {
    throw new Refusal(
      `Unknown flag "${first}". Flags go after the command, as in \`proofloop status --json\`.`,
      "See `proofloop --help`.",
    );
  }
  const family = familyOf(first).map(({ name }) => name);
  const next = family.length > 0 ? `See \`proofloop ${first} --help\`.` : "See `proofloop --help`.";
  if (family.length > 0 && second === undefined)
    throw new Refusal(`"${first}" needs a command: ${family.join(", ")}.`, next);
  const typed = family.length > 0 ? `${first} ${second}` : first;
  const known =
    family.length > 0 ? family : COMMANDS.flatMap(({ name, summary }) => (summary ? name.split(" ", 1) : []));
  throw new Refusal(`Unknown command "${typed}". ${didYouMean(typed, known)}`, next);
}

function usageProblem({ flags, parameters = [] }: Command, input: Input, unknown: string[]): string | undefined {
  const [stray] = unknown.map(flagName);
  if (stray) {
    const dashes = parameters.includes("<command...>") ? ' A command and its flags go after "--".' : "";
    return `Unknown flag "${stray}". ${didYouMean(stray, [...Object.keys(flags), "help"].map(flagName))}${dashes}`;
  }
  const empty = Object.keys(flags).find((name) => input.flags[name] === "");
  if (empty) return `${flagName(empty)} needs a value.`;
  const missing = parameters.filter((parameter) => parameter.startsWith("<"))[input.args.length];
  if (missing) return `${missing} is missing.`;
  const surplus = parameters.some((parameter) => parameter.includes("...")) ? undefined : input.args[parameters.length];
  return surplus === undefined ? undefined : `Unexpected argument "${surplus}".`;
}

/** Finds the command and checks its flags and arguments. Runs nothing. */
export async function parseCommandLine(argv: string[]): Promise<Invocation> {
  const { name, summary, load } = listingFor(argv);
  const { command } = await load();
  const flags = { ...command.flags, help: { type: Boolean, alias: "h", description: "Show this help" } };
  // This is cleye's own parser. The rest of cleye only lays out help, and is slow to load.
  const parsed = typeFlag(flags, argv.slice(name.split(" ").length));
  const input = { flags: parsed.flags, args: [...parsed._] } as Input;
  if (parsed.flags.help) {
    const parameters = (command.parameters ?? []).map((parameter) =>
      parameter === "<command...>" ? `-- ${parameter}` : parameter,
    );
    const usage = ["proofloop", name, "[flags]", ...parameters].join(" ");
    const page = (await import("cleye")).cli({ name: `proofloop ${name}`, flags, help: false }, undefined, []);
    return {
      command,
      input,
      showHelp: () => page.showHelp({ description: summary, usage, examples: command.examples }),
    };
  }
  const problem = usageProblem(command, input, Object.keys(parsed.unknownFlags));
  const family = familyOf(name).map((listing) => listing.name);
  if (problem && input.args[0] && family.length > 0) {
    const typed = `${name} ${input.args[0]}`;
    throw new Refusal(`Unknown command "${typed}". ${didYouMean(typed, family)}`, "See `proofloop --help`.");
  }
  if (problem) throw new Refusal(problem, `See \`proofloop ${name} --help\`.`);
  return { command, input };
}
