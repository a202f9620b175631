import { runnersOf, usualName } from "../host/runners.ts";
import { startedBy } from "../prove/runner-calls.ts";

/** Programs that only start another, with those of their flags that take a value. */
const WRAPPERS: [start: RegExp, valued?: RegExp][] = [
  [/^(sudo|time|exec|env|nice|xvfb-run|cross-env|cross-env-shell|travis_retry|travis_wait|retry) /, /^-[sun]$/],
  [/^timeout \d\S* /],
  [/^(npx|bunx|pnpx|(npm|pnpm|yarn|bun) (exec|dlx|x)|corepack) /, /^(-p|--package)$/],
  [/^uv tool run /, /^(-p|--(python|with|from))$/],
  [/^(python[\d.]*|py)( -[A-Za-ln-z]\S*| dev| error)* -m /],
  [/^((opam|mise|composer|asdf) exec|go (tool|run)|php|fvm) /, /^-d$/],
  [/^(ba|z|da)?sh (?!-\w*[cn] )/],
];

export const isSetting = (word: string): boolean => /^[A-Za-z_]\w*=/.test(word);

/** `words` without the outermost wrapper, or undefined if there is none. */
export function unwrapped(words: string[]): string[] | undefined {
  const started = startedBy(words)?.words;
  if (started)
    return started.slice(
      Math.max(
        0,
        started.findIndex((word) => !isSetting(word)),
      ),
    );
  const line = words
    .slice(0, 12)
    .map((word) => word.replaceAll(" ", "_"))
    .join(" ");
  for (const [start, valued] of WRAPPERS) {
    const matched = start.exec(line)?.[0];
    if (!matched) continue;
    let at = matched.trim().split(" ").length;
    for (let word = words[at]; word && (word.startsWith("-") || isSetting(word)); word = words[at]) {
      at += valued?.test(word) ? 2 : 1;
    }
    return at < words.length ? words.slice(at) : undefined;
  }
  return undefined;
}

/** The script that a shell is given with `-c`. */
export const inlineScript = ([program = "", flag = "", script]: string[]): string | undefined =>
  /^(ba|z|da|fi)?sh$/.test(program) && /^-\w*c$/.test(flag) ? script : undefined;

/** The usual name of a program, whatever folder, variable or version it is reached by. */
export const programName = (word: string): string =>
  usualName(
    word
      .replace(/^\$\{\w+\}(?=.)/, "")
      .replace(/^\$\{?([A-Z]+)\}?$/, (all, name: string) =>
        runnersOf(name.toLowerCase())[0] ? name.toLowerCase() : all,
      )
      .slice(0, 300)
      .replace(/^.*[/\\]/, "")
      .replace(/(@.*|\.(exe|bat|cmd|phar))$/, ""),
  );
