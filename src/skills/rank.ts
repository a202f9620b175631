import type { Header } from "./format.ts";

export type Ranked<Skill> = Skill & { matched: string[] };

const stem = (word: string): string =>
  word
    .replace(/ies$/, "y")
    .replace(/(?<=..[^s])s$/, "")
    .replace(/(?<=...)(ing|ed)$/, "")
    .replace(/(?<=...)e$/, "")
    .replace(/(?<=..)(.)\1$/, "$1");

/** Words that any task and any description could share. */
const COMMON = new Set(
  `a about add after all also an and any app are as ask at be before build but by can change code could create do does
  each file first for from get give has have help how i if in into is it its like make me more my need new no not of on
  one or other our out own please project should so some task than that the their them then there these they this
  through to up us use used user using want was we what when where which why will with work would write you your`
    .split(/\s+/)
    .map(stem),
);

/** The telling words of a text, each by its stem. */
export function wordsOf(text: string): Map<string, string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]{2,40}/gu) ?? [];
  return new Map(words.map((word) => [stem(word), word] as const).filter(([root]) => !COMMON.has(root)));
}

/** The skills that share two or more telling words with the task, best first. A word of the name counts twice. */
export function rank<T extends Header>(task: string, skills: T[]): Ranked<T>[] {
  const wanted = wordsOf(task);
  return skills
    .map((skill) => {
      const roots = [...wordsOf(`${skill.name} ${skill.niche ?? ""} ${skill.description}`).keys()];
      const matched = roots.flatMap((root) => wanted.get(root) ?? []);
      const inName = [...wordsOf(skill.name).keys()].filter((root) => wanted.has(root));
      return { skill: { ...skill, matched }, score: matched.length + inName.length };
    })
    .filter(({ skill }) => skill.matched.length >= 2)
    .sort((a, b) => b.score - a.score)
    .map(({ skill }) => skill);
}
