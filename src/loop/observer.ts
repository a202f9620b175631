import type { Contract } from "../contract/schema.ts";
import type { State } from "../ledger/state.ts";
import { runLogged } from "../prove/in-folder.ts";
import { formatCommand } from "../system/command.ts";
import { redactLog } from "../system/log.ts";
import type { Paths } from "../system/loop-paths.ts";
import { operatorFiles } from "../workspace/checkout.ts";
import type { FolderObserver } from "../workspace/folder.ts";
import type { OpenedInPlace } from "../workspace/in-place/open.ts";
import { openInPlace } from "../workspace/in-place/open.ts";
import type { Journal } from "./journal.ts";
import { doing, logName } from "./journal.ts";
import { loggedAs } from "./proving/candidate.ts";

const FILES_LISTED = 50;

export const someOf = (files: string[]): { files: string[]; count: number } => ({
  files: files.slice(0, FILES_LISTED),
  count: files.length,
});

/** Runs the folders' installs, and records what the folders have to say. */
export function folderObserver(contract: Contract, journal: Journal): FolderObserver {
  const { ledger, signal } = journal;
  const told = new Set<string>();
  return {
    signal,
    kept: (ref, summary) => ledger.record({ type: "kept", ref, summary }),
    progress: () => doing(journal),
    copied: (folder, { files, bytes }) => ledger.record({ type: "copied", folder, files, bytes }),
    leftOut(paths) {
      const news = paths.filter((path) => !told.has(path));
      for (const path of news) told.add(path);
      if (news.length > 0) ledger.record({ type: "left-out", ...someOf(news) });
    },
    async install(command, directory, setting) {
      using _step = doing(journal, `running ${formatCommand(command)}`);
      const logged = loggedAs({ contract, journal }, logName(journal, "setup"));
      const result = await runLogged(command, directory, { ...logged, ...setting });
      // It may have printed a secret that it wrote, which nobody knew while it ran.
      ledger.secrets.learnInstalled(directory);
      redactLog(logged.logFile, ledger.redact);
      signal.throwIfAborted();
      return result.green
        ? undefined
        : { command: result.command, exit: result.exit, excerpt: ledger.redact(result.excerpt ?? "") };
    },
  };
}

/** Takes the user's checkout as the workspace outside a run, where nothing is installed or copied. */
export function openCheckout(
  contract: Contract,
  paths: Paths,
  { campaign, byproducts }: State,
): Promise<OpenedInPlace> {
  const nothing = (): void => {};
  const observer: FolderObserver = {
    signal: new AbortController().signal,
    kept: nothing,
    copied: nothing,
    leftOut: nothing,
    progress: () => ({ post: nothing, [Symbol.dispose]: nothing }),
    install: async () => undefined,
  };
  const memory = { tree: campaign?.tree, base: campaign?.baseline.base, byproducts: byproducts.created };
  return openInPlace({
    paths,
    observer,
    ...memory,
    unseen: operatorFiles(contract, paths),
    interrupted: false,
    ongoing: campaign?.met === false,
    fresh: false,
    adopt: false,
  });
}
