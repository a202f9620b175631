import { firstOfEachName } from "./catalogues.ts";
import { LONGEST_DESCRIPTION } from "./format.ts";
import type { Installed } from "./homes.ts";
import { wordsOf } from "./rank.ts";

export interface Audit {
  /** An estimate, at four characters of name and description to a token. */
  tokens: number;
  skills: { name: string; tokens: number }[];
  overlong: { folder: string; characters: number }[];
  duplicates: { cause: string; folders: string[] }[];
}

const groups = (skills: Installed[], key: (skill: Installed) => string): Installed[][] =>
  [...Map.groupBy(skills, key).values()].filter((same) => same.length > 1);

const meaning = ({ description }: Installed): string => [...wordsOf(description).keys()].sort().join() || description;

export function audit(installed: Installed[]): Audit {
  const distinct = firstOfEachName(installed);
  const skills = distinct
    .map(({ name, description }) => ({ name, tokens: Math.ceil((name.length + description.length) / 4) }))
    .sort((a, b) => b.tokens - a.tokens);
  const duplicate = (cause: string) => (same: Installed[]) => ({ cause, folders: same.map(({ folder }) => folder) });
  // One copy for each agent is how a skill is meant to be installed.
  const clashes = groups(installed, ({ name }) => name).filter(
    (same) => new Set(same.map(({ scope, description }) => scope + description)).size > 1,
  );
  return {
    tokens: skills.reduce((sum, { tokens }) => sum + tokens, 0),
    skills,
    overlong: distinct
      .map(({ folder, description }) => ({ folder, characters: description.length }))
      .filter(({ characters }) => characters > LONGEST_DESCRIPTION),
    duplicates: [
      ...clashes.map(duplicate("same name")),
      ...groups(distinct, meaning).map(duplicate("same description")),
    ],
  };
}
