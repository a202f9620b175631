// A checker's grave finding about a criterion that it was not asked about fails nothing, but is not passed over.

import { criterionStates, isSettled } from "../ledger/criterion-state.ts";
import type { Finding } from "../ledger/events.ts";
import { campaignOf, type Run } from "../loop/context.ts";

/** Those of a call's `findings` that may refute the criterion `id`, which it did not judge. Pure. */
const bearingOn = (id: string, findings: Finding[]): Finding[] =>
  findings.filter(({ criterion, severity, outOfScope }) =>
    criterion === undefined ? outOfScope && severity === "fatal" : criterion === id && severity !== "minor",
  );

/** Has such criteria verified again, each at most once on a tree. */
export function passOnDoubts(run: Run, judged: string[], findings: Finding[]): void {
  const { tree } = campaignOf(run);
  for (const { id, status, history } of criterionStates(run.ledger.state)) {
    if (judged.includes(id) || !isSettled(status) || history.doubted?.tree === tree) continue;
    const doubts = bearingOn(id, findings);
    if (doubts.length > 0) run.ledger.record({ type: "doubted", criterion: id, tree, findings: doubts });
  }
}
