// What may come next on a command line, as one table that the script for each shell looks things up in.
import { type Command, type Flag, flagName, type Listing } from "../command.ts";

export interface Choice {
  word: string;
  description: string;
}

export type Offer = Choice[] | "files" | "folders" | "programs";

/**
 * A key is a command's words and then `:flags`, a flag that takes a value, the number of an argument (`:0`), or `:rest`
 * for all later arguments. Every command and family of commands has `:flags`, which is how a script knows them.
 */
export type Offers = Map<string, Offer>;

const HELP: Choice = { word: "--help", description: "Show this help" };
const VERSION: Choice = { word: "--version", description: "Print the version" };

const undescribed = (words: readonly string[]): Choice[] => words.map((word) => ({ word, description: "" }));

/** Reads a placeholder such as `<file>` or `<a|b>`. */
function offerFor(placeholder: string): Offer {
  if (placeholder.includes("|")) return undescribed(placeholder.slice(1, -1).split("|"));
  if (/\b(file|path|source)\b/.test(placeholder)) return "files";
  return /\bfolder\b/.test(placeholder) ? "folders" : [];
}

const valuesOf = async ({ values, placeholder = "" }: Flag): Promise<Offer> =>
  values ? undescribed(await values()) : offerFor(placeholder);

async function offersOfCommand({ flags, parameters = [] }: Command): Promise<Offers> {
  const named = Object.entries(flags).map(([name, flag]) => ({ ...flag, word: flagName(name) }));
  const offers: Offers = new Map([[":flags", [...named, HELP]]]);
  for (const flag of named) if (flag.type === String) offers.set(flag.word, await valuesOf(flag));
  for (const [index, parameter] of parameters.entries()) {
    if (parameter === "<command...>") offers.set(`:${index}`, "programs").set(":rest", "files");
    else offers.set(parameter.includes("...") ? ":rest" : `:${index}`, offerFor(parameter));
  }
  return offers;
}

/** Loads every listed command. */
export async function offersOf(listings: Listing[]): Promise<Offers> {
  const listed = listings.flatMap(({ summary, ...listing }) => (summary ? [{ ...listing, summary }] : []));
  const offers: Offers = new Map([["proofloop :flags", [HELP, VERSION]]]);
  const firstWords: Choice[] = [];
  for (const [first, members] of Map.groupBy(listed, ({ name }) => name.replace(/ .*/, ""))) {
    const family = members
      .filter(({ name }) => name !== first)
      .map(({ name, summary }) => ({ word: name.slice(first.length + 1), description: summary }));
    const summary = members.find(({ name }) => name === first)?.summary;
    firstWords.push({ word: first, description: summary ?? family.map(({ word }) => word).join(", ") });
    if (family.length > 0) offers.set(`proofloop ${first} :flags`, [HELP]).set(`proofloop ${first} :0`, family);
  }
  for (const { name, load } of listed) {
    for (const [key, offer] of await offersOfCommand((await load()).command)) {
      offers.set(`proofloop ${name} ${key}`, offer);
    }
  }
  return offers.set("proofloop :0", firstWords);
}
