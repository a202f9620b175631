import type { InstallShortfall, InstallSite } from "proofloop/sdk";
import { parsed } from "./support/lookup.ts";
import { missingOrStale } from "./support/shortfalls.ts";
import { isTable, valueAt } from "./support/tables.ts";

const NPM = { lock: "package-lock.json", fix: "npm ci", stamps: ["node_modules/.package-lock.json"] };
const MANAGERS = [
  { lock: "pnpm-lock.yaml", fix: "pnpm install --frozen-lockfile", stamps: ["node_modules/.modules.yaml"] },
  {
    lock: "yarn.lock",
    fix: "yarn install",
    stamps: ["node_modules/.yarn-integrity", "node_modules/.yarn-state.yml", ".yarn/install-state.gz", ".pnp.cjs"],
  },
  { lock: "bun.lock", fix: "bun install" },
  { lock: "bun.lockb", fix: "bun install" },
  NPM,
];

function needsPackages(site: InstallSite): boolean {
  const manifest = parsed(JSON.parse, site.text("package.json"));
  const lists = ["dependencies", "devDependencies"].map((key) => valueAt(manifest, [key]));
  return !!valueAt(manifest, ["workspaces"]) || lists.some((list) => isTable(list) && Object.keys(list).length > 0);
}

export function shortfalls(site: InstallSite): InstallShortfall[] {
  const manager = MANAGERS.find(({ lock }) => site.exists(lock));
  const isHoisted = site.top !== "." && site.exists(`${site.top}/node_modules`) && !manager;
  if (isHoisted || !needsPackages(site)) return [];
  return missingOrStale(site, { ...(manager ?? { ...NPM, fix: "npm install" }), home: "node_modules" });
}
