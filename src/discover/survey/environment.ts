import { parseEnv } from "node:util";
import type { Env } from "../../system/runtime.ts";
import { isEnvFile } from "../../system/secret-files.ts";
import { oneLine, shellWord } from "../../system/text.ts";
import { type ProductionSign, productionSigns, saysProduction } from "./production.ts";
import type { Shortfall } from "./shortfall.ts";
import type { Site } from "./site.ts";

const TEMPLATE = /^(?:\.?env\.(?:example|sample|template|dist)|\.env\.local\.example)$/;
// Narrow, since a line of a key that was pasted without quotes also reads as a name.
const KEY = /^[A-Z_][A-Z0-9_]{0,63}$/;

const variablesIn = (site: Site, file: string): Env => parseEnv(site.text(file) ?? "");

/** A virtualenv is sometimes called `.env` too. */
export const envFiles = (site: Site): string[] =>
  site.names().filter((name) => (isEnvFile(name) || name === ".envrc") && !site.stats(name)?.isDirectory());

export function signsOfProduction(site: Site, env: Env): ProductionSign[] {
  const inFiles = envFiles(site).flatMap((file) =>
    saysProduction(file)
      ? [{ source: file, evidence: "it holds settings for production" }]
      : productionSigns(file, variablesIn(site, file)),
  );
  const workspace = ".terraform/environment";
  const selected = saysProduction(site.text(workspace) ?? "");
  return [
    ...inFiles,
    ...(selected ? [{ source: workspace, evidence: "the Terraform workspace is for production" }] : []),
    ...productionSigns("environment", env),
  ];
}

/** The keys that the project's template lists and that nothing sets. */
export function missingKeys(site: Site, env: Env): Shortfall[] {
  const template = site.names().find((name) => TEMPLATE.test(name));
  if (!template) return [];
  const files = envFiles(site).filter((file) => !saysProduction(file));
  const set = new Set([env, ...files.map((file) => variablesIn(site, file))].flatMap(Object.keys));
  if (files.some((file) => site.problems.has(file))) return [];
  const missing = Object.keys(variablesIn(site, template)).filter((key) => KEY.test(key) && !set.has(key));
  if (missing.length === 0) return [];
  const evidence = `${template} lists keys that are not set: ${oneLine(missing.join(", "), 400)}`;
  const [file] = files;
  return [{ id: "env-keys", evidence, fix: file ? `\${EDITOR:-vi} ${shellWord(file)}` : `cp ${template} .env` }];
}
