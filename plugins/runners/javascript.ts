// JavaScript's tools whose results are not read, or are read as another runner's.
import type { Runner } from "proofloop/sdk";
import { formatting, PUBLISHES, TASKS, tools, verb, verbs, word } from "./support/commands.ts";
import { configOf, NODE } from "./support/projects.ts";

const tool = (name: string, more: Partial<Runner>): Runner => ({ name, programs: [name], needs: NODE, ...more });
const inPackage = (...keys: string[]): Runner["manifests"] => [{ files: ["package.json"], keys }];
const LINTS: Runner["checks"] = [{ kind: "lint" }];
const BUILDS: Runner["checks"] = [{ kind: "build", mayFail: true }];
const WORKSPACES = "-r|--recursive|--filter\\S*|-F|-ws?|--workspace\\S*|workspaces?";

export const javascript = (): Runner[] => [
  ...tools("test", "tape uvu qunit borp wtr web-test-runner lab testcafe wdio", { needs: NODE }),
  ...tools("test", "react-scripts craco ng ember vp hardhat", {
    needs: NODE,
    checks: verbs({ test: "test", lint: "lint", build: "build" }),
  }),
  tool("jasmine", { settings: ["jasmine.json"] }),
  tool("karma", { settings: [configOf("karma")] }),
  tool("playwright", { checks: verbs({ test: "test" }), settings: [configOf("playwright")] }),
  tool("cypress", {
    checks: verbs({ test: "run" }),
    unsafe: verb("open"),
    judgeFiles: ["cypress/**", "*[-_.]cy.{js,jsx,ts,tsx,mjs,cjs}"],
    settings: [configOf("cypress")],
  }),

  tool("tsc", {
    aliases: ["tsgo", "vue-tsc"],
    checks: [{ kind: "typecheck", command: word("--noEmit") }, { kind: "build" }],
    checksNothing: ["-v", "-w", "--showConfig"],
    unsafe: word("-w"),
    settings: ["{js,ts}config*.json"],
    source: { silences: "@ts-(?:ignore|nocheck|expect-error)" },
  }),
  ...tools("typecheck", "tsd svelte-check flow attw tstyche", { needs: NODE }),

  tool("eslint", {
    aliases: ["eslint_d"],
    checks: LINTS,
    checksNothing: ["--print-config"],
    settings: [configOf("eslint"), ".eslintrc*", ".eslintignore"],
    manifests: inPackage("eslintConfig", "eslintIgnore"),
    measures: [{ kind: "errors", reads: String.raw`^ +\d+:\d+ +error ` }],
    source: { silences: "eslint-disable" },
  }),
  tool("prettier", {
    checks: formatting(),
    unsafe: word(String.raw`-\w?w`),
    settings: [configOf("prettier"), ".prettierrc*", ".prettierignore"],
    manifests: inPackage("prettier"),
  }),
  tool("stylelint", { checks: LINTS, settings: [configOf("stylelint"), ".stylelintrc*", ".stylelintignore"] }),
  tool("oxlint", { checks: LINTS, settings: [".oxlintrc*"] }),
  tool("biome", {
    checks: [...verbs({ lint: "check|lint|ci" }), { kind: "lint", mayFail: true }],
    settings: ["biome.json{,c}"],
    source: { silences: "biome-ignore" },
  }),
  ...["xo", "standard"].map((name) => tool(name, { checks: LINTS, manifests: inPackage(name) })),
  ...tools("lint", "jshint tslint htmlhint knip publint", { needs: NODE }),

  ...tools("build", "tsup rollup webpack", { needs: NODE, checks: BUILDS, unsafe: word("-w") }),
  ...tools("build", "tsdown unbuild esbuild", { needs: NODE, checks: BUILDS }),
  tool("vite", { checks: verbs({ build: "build" }), unsafe: "^vite$", settings: [configOf("vite")] }),
  ...tools("build", "next astro nuxt docusaurus vitepress", {
    needs: NODE,
    checks: verbs({ lint: "lint", typecheck: "check|typecheck", build: "build" }),
  }),

  ...tools("all", "lerna moon rush wireit grunt gulp", { needs: NODE, checks: TASKS, unsafe: PUBLISHES }),
  {
    name: "workspaces",
    programs: ["npm", "pnpm", "yarn", "bun"],
    needs: NODE,
    checks: [{ kind: "named", command: word(WORKSPACES), mayFail: true }],
    settings: [".npmrc", ".yarnrc*", "pnpm-workspace.yaml"],
    manifests: inPackage("scripts", "config"),
  },
];
