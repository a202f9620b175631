// Follows a page of the manual as a reader would.
import fs from "node:fs";
import path from "node:path";
import { fromMarkdown } from "mdast-util-from-markdown";
import { ROOT } from "./project.ts";

/** The page's code blocks. One that follows a paragraph of just "`name`:" is a `file` to save under that name. */
export function blocksOf(page) {
  const nodes = fromMarkdown(fs.readFileSync(path.resolve(ROOT, page), "utf8")).children;
  return nodes.flatMap((node, index) => {
    const [name, colon] = nodes[index - 1]?.children ?? [];
    const file = name?.type === "inlineCode" && colon?.value === ":" ? name.value : undefined;
    return node.type === "code" ? [{ file, lang: node.lang, text: `${node.value}\n` }] : [];
  });
}

/** Saves each file, runs each `sh` block, and finds each `text` block in the output before it. Returns all output. */
export async function follow(blocks, project) {
  const outputs = [];
  for (const { file, lang, text } of blocks) {
    if (file) project.write({ [file]: text });
    else if (lang === "sh") {
      const { dir: cwd, env } = project;
      const shell = Bun.spawn(["/bin/sh", "-ec", `exec 2>&1\n${text}`], { cwd, env });
      outputs.push(await shell.stdout.text());
      if ((await shell.exited) !== 0) throw new Error(`${text}exited ${shell.exitCode}:\n${outputs.at(-1)}`);
    } else if (lang !== "text") throw new Error(`This example is neither saved nor run:\n${text}`);
    else if (!outputs.at(-1).includes(text.trim())) throw new Error(`Expected "${text.trim()}" in:\n${outputs.at(-1)}`);
  }
  return outputs.join("");
}
