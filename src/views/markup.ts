// Templates in which a string is always text. Only what a template made can be markup.
import { plain } from "../system/text.ts";

class Markup<Language> {
  readonly language: Language;
  readonly source: string;

  constructor(language: Language, source: string) {
    this.language = language;
    this.source = source;
  }
}

export type { Markup };

/** `false`, `null` and `undefined` come to nothing, and the items of a list follow one another. */
export type Part<Language> = Markup<Language> | string | number | false | null | undefined | Part<Language>[];

export type Template<Language> = (literals: TemplateStringsArray, ...parts: Part<Language>[]) => Markup<Language>;

/** For a language's own escaping functions, which make markup by other means than a template. */
export const trusted = <const Language>(language: Language, source: string): Markup<Language> =>
  new Markup(language, source);

export function templateOf<const Language>(language: Language, escaped: (text: string) => string): Template<Language> {
  const sourceOf = (part: Part<Language>): string => {
    if (part instanceof Markup) return part.source;
    if (Array.isArray(part)) return part.map(sourceOf).join("");
    return typeof part === "number" ? String(part) : part ? escaped(part) : "";
  };
  return (literals, ...parts) =>
    trusted(language, literals.map((literal, index) => literal + sourceOf(parts[index])).join(""));
}

export type Html = Markup<"html">;

/** Safe in an element and in a quoted attribute. */
export const html: Template<"html"> = templateOf("html", (text) =>
  plain(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`),
);
