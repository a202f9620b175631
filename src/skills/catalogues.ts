import { mkdirSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { withoutLogin } from "../system/addresses.ts";
import { Refusal } from "../system/errors.ts";
import { writeWhole } from "../system/files.ts";
import { jsonText, readJson } from "../system/json.ts";
import { userConfigFolder } from "../system/user-folders.ts";
import { BUILT_IN, type Offer } from "./built-in.ts";
import { isUrl, type Source, Unavailable, withSource } from "./source.ts";

const Catalogue = v.object({
  source: v.string(),
  skills: v.array(v.object({ name: v.string(), niche: v.string(), description: v.string() })),
});
type Catalogue = v.InferOutput<typeof Catalogue>;

export interface Offers {
  offers: Offer[];
  /** Why a catalogue could not be read. What it last held is still among the offers. */
  unavailable: string[];
}

const file = (): string => join(userConfigFolder(), "skill-catalogues.json");

export const ownCatalogues = (): Catalogue[] => readJson(file(), v.array(Catalogue), "Mend it or delete it.") ?? [];

function save(catalogues: Catalogue[]): void {
  mkdirSync(userConfigFolder(), { recursive: true, mode: 0o700 });
  writeWhole(file(), jsonText(catalogues));
}

const listing = ({ skills }: Source): Catalogue["skills"] => skills.map(({ path: _, ...skill }) => skill);

/** Returns the files of the source that cannot be used. */
export function addCatalogue(source: string): string[] {
  if (withoutLogin(source) !== source)
    throw new Refusal("A catalogue's URL is stored, so it may hold no login.", "Use a git credential helper.");
  return withSource(source, (found) => {
    if (found.skills.length === 0) throw new Refusal(`${source} has no usable SKILL.md.`, found.skipped.join("\n"));
    save([{ source, skills: listing(found) }, ...ownCatalogues().filter((other) => other.source !== source)]);
    return found.skipped;
  });
}

export function removeCatalogue(source: string): void {
  const all = ownCatalogues();
  if (!all.some((other) => other.source === source))
    throw new Refusal(`${withoutLogin(source)} is none of your catalogues.`, "See `proofloop skills catalogue`.");
  save(all.filter((other) => other.source !== source));
}

/** The user's catalogues, then the built-in one. A URL is read only on `refresh`. */
export function readOffers(refresh = false): Offers {
  const unavailable: string[] = [];
  const catalogues = ownCatalogues().map(({ source, skills }) => {
    try {
      return { source, skills: isUrl(source) && !refresh ? skills : withSource(source, listing) };
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      unavailable.push(error.message);
      return { source, skills };
    }
  });
  if (refresh && catalogues.length > 0) save(catalogues);
  const own = catalogues.flatMap(({ source, skills }) => skills.map((skill) => ({ ...skill, source })));
  return { offers: firstOfEachName([...own, ...BUILT_IN]), unavailable };
}

export const firstOfEachName = <T extends { name: string }>(skills: T[]): T[] =>
  [...Map.groupBy(skills, ({ name }) => name).values()].flatMap((same) => same.slice(0, 1));
