import type { Detector } from "proofloop/sdk";
import { declare, type Rule } from "./support/declare.ts";
import { folderOf, quoted } from "./support/words.ts";

const builder = (name: string, files: string[], command: (folder: string) => string, says?: RegExp): Detector =>
  declare({
    name,
    files,
    rules: (_, manifest): Rule[] => [
      {
        command: command(quoted(folderOf(manifest))),
        kind: "build",
        confidence: manifest.includes("/") ? 0.5 : 0.75,
        says,
      },
    ],
  });

const inFolder = (folder: string): string => (folder === "." ? "" : ` ${folder}`);

/** A site that builds is all that most documentation can prove. One at the root is likely the whole project. */
export const docBuilders: Detector[] = [
  builder("mkdocs", ["mkdocs.{yml,yaml}"], () => "mkdocs build"),
  builder("mdbook", ["{,book/,docs/}book.toml"], (folder) => `mdbook build${inFolder(folder)}`),
  builder(
    "sphinx",
    ["{docs,doc,source,docs/source,doc/source,.}/conf.py"],
    (folder) => `sphinx-build ${folder} ${folder}/_build`,
    /sphinx|html_theme/i,
  ),
  builder("hugo", ["hugo.{toml,yaml,yml}", "config.toml"], () => "hugo", /^baseU(RL|rl)\b/m),
  builder("zola", ["config.toml"], () => "zola build", /^base_url\b/m),
  builder("quarto", ["_quarto.yml"], () => "quarto render"),
  declare({
    name: "jekyll",
    files: ["Gemfile"],
    rules: [
      {
        command: "bundle exec jekyll build",
        kind: "build",
        confidence: 0.5,
        says: /^ *gem ["'](jekyll|github-pages)["']/m,
        given: ["_config.yml"],
      },
    ],
  }),
];
