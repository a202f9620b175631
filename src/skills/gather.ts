import { join } from "node:path";
import { withoutLogin } from "../system/addresses.ts";
import { Refusal } from "../system/errors.ts";
import { didYouMean } from "../system/suggest.ts";
import { BUILT_IN } from "./built-in.ts";
import { firstOfEachName, readOffers } from "./catalogues.ts";
import { filesOf, type SkillFile } from "./content.ts";
import { addressOf, type Source, withSource } from "./source.ts";

export interface Gathered {
  name: string;
  source: string;
  commit: string | null;
  files: SkillFile[];
}

/** The skills that `words` mean. A word is a name, or failing that a niche. */
function choose<T extends { name: string; niche: string }>(words: string[], skills: T[], notes: string[]): T[] {
  return words.flatMap((typed) => {
    const word = typed.toLowerCase();
    const named = skills.filter(({ name }) => name === word);
    const meant = named.length > 0 ? named : skills.filter(({ niche }) => niche === word);
    if (meant.length > 0) return meant;
    const known = skills.flatMap(({ name, niche }) => [name, niche]);
    throw new Refusal(`No skill or niche is called "${typed}". ${didYouMean(typed, known)}`, notes.join("\n"));
  });
}

function gatherFrom(address: string, pick: (source: Source) => Source["skills"]): Gathered[] {
  return withSource(address, (source) =>
    pick(source).map(({ name, path }) => ({
      name,
      source: withoutLogin(address),
      commit: source.commit,
      files: filesOf(join(source.folder, path), ".git"),
    })),
  );
}

function onlySkill({ skills, skipped }: Source): Source["skills"] {
  if (skills.length === 1) return skills;
  if (skills.length === 0) throw new Refusal("That source has no usable SKILL.md.", skipped.join("\n"));
  throw new Refusal(
    "That source has several skills.",
    `Name some, and give the source to --from: ${skills.map(({ name }) => name).join(", ")}`,
  );
}

/** A mirror's skills keep the niches that the built-in catalogue gives them. */
const withNiches = ({ skills }: Source): Source["skills"] => [
  ...skills,
  ...skills.flatMap((skill) =>
    BUILT_IN.filter(({ name }) => name === skill.name).map(({ niche }) => ({ ...skill, niche })),
  ),
];

function fromCatalogues(words: string[]): Gathered[] {
  const { offers, unavailable } = readOffers();
  const chosen = choose(words, offers, [...unavailable, "See `proofloop skills list`."]);
  return [...Map.groupBy(chosen, ({ source }) => source)].flatMap(([address, wanted]) => {
    const names = wanted.map(({ name }) => name);
    return gatherFrom(address, ({ skills, skipped }) =>
      choose(names, skills, [`${address} no longer offers it.`, ...skipped]),
    );
  });
}

/** Reads every wanted skill in full, so that a fault in one stops the installation before any is written. */
export function gather(words: string[], from: string | undefined): Gathered[] {
  const sources = words.filter((word) => /[/\\:]|^\./.test(word));
  const names = words.filter((word) => !sources.includes(word));
  const pick = (source: Source): Source["skills"] =>
    names.length > 0 ? choose(names, withNiches(source), source.skipped) : onlySkill(source);
  return firstOfEachName([
    ...sources.flatMap((typed) => gatherFrom(addressOf(typed), onlySkill)),
    ...(from ? gatherFrom(addressOf(from), pick) : fromCatalogues(names)),
  ]);
}
