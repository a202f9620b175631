import type { Offer } from "./built-in.ts";
import { firstOfEachName } from "./catalogues.ts";
import type { Installed } from "./homes.ts";
import { type Ranked, rank } from "./rank.ts";

const MOST = 5;

export interface Matches {
  installed: Ranked<Installed>[];
  offers: Ranked<Offer>[];
}

/** The skills that fit a task. A catalogue's words for an installed one count too, and never have it offered again. */
export function skillsFor(task: string, installed: Installed[], offers: Offer[]): Matches {
  const present = firstOfEachName(installed);
  const names = new Set(present.map(({ name }) => name));
  const described = present.flatMap((skill) => [
    skill,
    ...offers.filter(({ name }) => name === skill.name).map(({ description }) => ({ ...skill, description })),
  ]);
  const others = offers.filter(({ name }) => !names.has(name));
  return {
    installed: firstOfEachName(rank(task, described)).slice(0, MOST),
    offers: rank(task, others).slice(0, MOST),
  };
}
