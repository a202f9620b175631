// From a loop's ledger and repository to its report.

import { join } from "node:path";
import { readEvents } from "../ledger/read.ts";
import { alterationOf } from "../ledger/verify.ts";
import { Refusal } from "../system/errors.ts";
import { writeWhole } from "../system/files.ts";
import { type Paths, prepare } from "../system/loop-paths.ts";
import { diffRedactor } from "../system/secret-marks.ts";
import { counted } from "../system/text.ts";
import { accountOf } from "../views/report/account.ts";
import { eventsUntil } from "../views/report/campaigns.ts";
import { htmlReport } from "../views/report/html/page.ts";
import { type Report, reportOf, withDiffs } from "../views/report/model.ts";
import { historyGit } from "../workspace/in-place/snapshot-store.ts";
import { diffReader } from "../workspace/trees/patches.ts";
import { livenessOf } from "./liveness.ts";

interface Choice {
  contract?: string;
  /** Its number. The default is the latest. */
  campaign?: number;
}

function withoutDiffs(paths: Paths, { contract, campaign }: Choice): Report {
  const [account, { name }] = [accountOf(readEvents(paths)), paths];
  const { campaigns, state } = account;
  if (campaign === undefined || (campaign === campaigns.length && state.campaign))
    return reportOf(account, { name, contract, liveness: livenessOf(paths, state) });
  const earlier = campaigns[campaign - 1];
  if (!earlier)
    throw new Refusal(
      `There is no campaign ${campaign}: this loop has had ${counted(campaigns.length, "campaign")}.`,
      "Leave out --campaign for the latest.",
    );
  const then = accountOf(eventsUntil(readEvents(paths), earlier));
  return reportOf(then, { name, contract, liveness: { running: false }, campaigns });
}

export function readReport(paths: Paths, choice: Choice = {}): Report {
  const git = historyGit(paths);
  const altered = alterationOf(paths);
  return withDiffs(
    { ...withoutDiffs(paths, choice), ...(altered && { altered }) },
    diffReader(git, diffRedactor(paths)),
  );
}

/** Writes the page where git does not see it, and returns its path. */
export function saveReport(paths: Paths, report: Report, name = "report.html"): string {
  prepare(paths);
  const file = join(paths.home, name);
  writeWhole(file, htmlReport(report));
  return file;
}
