import type { InstallShortfall, InstallSite } from "proofloop/sdk";

export interface Installed {
  lock: string;
  /** The command that installs. */
  fix: string;
  /** The folder that it installs into. */
  home: string;
  /** What it writes last, and so tells when it ran. */
  stamps?: string[];
}

/** An installer may write the lock file just after the packages. */
const SLACK_MS = 5000;

/** Packages that are missing, or older than their lock file. */
export function missingOrStale(site: InstallSite, { lock, fix, home, stamps = [] }: Installed): InstallShortfall[] {
  const times = [home, ...stamps].flatMap((path) => site.modified(path) ?? []);
  if (times.length === 0) return [{ id: "dependencies", evidence: `The dependencies are missing: no ${home}`, fix }];
  const installed = Math.max(...(times.length > 1 ? times.slice(1) : times));
  const isStale = (site.modified(lock) ?? 0) > installed + SLACK_MS;
  return isStale ? [{ id: "dependencies", evidence: `${home} is older than ${lock}`, fix }] : [];
}

/** The same, for a project that has the lock file. */
export const ifLocked =
  (installed: Installed) =>
  (site: InstallSite): InstallShortfall[] =>
    site.exists(installed.lock) ? missingOrStale(site, installed) : [];
