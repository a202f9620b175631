import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

interface Manifest {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
}

const RUNTIME = `Bun ${Bun.version} (MIT)

The executable contains the Bun runtime, which links JavaScriptCore and parts of WebKit (LGPL-2), TinyCC (LGPL-2.1) and
other libraries. Their list, their licences and the way to relink Bun with a changed JavaScriptCore are at
https://github.com/oven-sh/bun/blob/bun-v${Bun.version}/LICENSE.md`;

function noticeOf(folder: string): string {
  const { name, version, license, author }: Manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8").trim());
  if (!license && texts.length === 0) throw new Error(`${name} is bundled, and names no licence.`);
  const by = author ? ` Its author is ${typeof author === "string" ? author : author.name}.` : "";
  const body = texts.join("\n\n") || `The package comes without a licence file.${by}`;
  return `${name} ${version} (${license ?? "see below"})\n\n${body}`;
}

/** The licences of the runtime and of each package that went into a build, by that build's metafile. */
export function noticesOf(metafile: string): string {
  const { inputs }: { inputs: object } = JSON.parse(readFileSync(metafile, "utf8"));
  const folders = Object.keys(inputs).flatMap(
    (file) => file.replaceAll("\\", "/").match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
  );
  const notices = [...new Set(folders)].sort().map(noticeOf);
  return `${["Proofloop contains the following software.", RUNTIME, ...notices].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
