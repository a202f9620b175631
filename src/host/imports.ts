import jsTokens from "js-tokens";

export interface Imports {
  /** As written: `./helper.ts`, `yaml`, `node:fs`. */
  specifiers: string[];
  /** Whether it also imports something whose name is only known when it runs. */
  computed: boolean;
}

const IGNORED = /^(WhiteSpace|LineTerminatorSequence|\w+Comment)$/;
const TEXT = /^(StringLiteral|NoSubstitutionTemplate)$/;

/** What a JavaScript or TypeScript source imports or requires. */
export function importsOf(source: string): Imports {
  const tokens = [...jsTokens(source)].filter(({ type }) => !IGNORED.test(type));
  const word = (index: number): string => tokens[index]?.value ?? "";
  const isText = (index: number): boolean => TEXT.test(tokens[index]?.type ?? "");
  const imports: Imports = { specifiers: [], computed: false };
  for (const [index, { value }] of tokens.entries()) {
    if ((value === "from" || value === "import") && isText(index + 1)) {
      imports.specifiers.push(word(index + 1).slice(1, -1));
    }
    if ((value !== "import" && value !== "require") || word(index + 1) !== "(") continue;
    if (isText(index + 2) && [")", ","].includes(word(index + 3)))
      imports.specifiers.push(word(index + 2).slice(1, -1));
    // A method or a function may have the same name.
    else if (![".", "?.", "function"].includes(word(index - 1))) imports.computed = true;
  }
  return imports;
}
