// A test that a planner wrote defines the goal. Pure.

import type { Violation } from "../ledger/events.ts";
import type { Plans } from "../ledger/planning.ts";
import { plansIn } from "../ledger/planning.ts";
import type { Edit } from "./edits.ts";
import { isTest } from "./findings.ts";
import { addsPlainTests } from "./plain-tests.ts";
import { differsOnlyInLayout, isAssertion, lostLines } from "./test-text.ts";

function among(edits: Edit[], plans: Plans): Edit[] {
  const planned = new Set(plansIn(plans).flatMap(({ parts }) => parts.flatMap((one) => [...one.files, ...one.hidden])));
  return edits.filter(
    (edit) =>
      planned.has(edit.path) &&
      edit.status !== "added" &&
      (isTest(edit) || edit.kind === "fixture") &&
      !differsOnlyInLayout(edit.before, edit.after),
  );
}

const violationFor = (edits: Edit[]): Violation[] =>
  edits.length > 0 ? [{ rule: "planned-test-changed", paths: edits.map(({ path }) => path) }] : [];

/** The planner's tests that have lost an assertion. One that still passes beside a real fix would guard nothing once it had landed. */
export const weakenedPlannedTests = (edits: Edit[], plans: Plans): Violation[] =>
  violationFor(
    among(edits, plans).filter((edit) => isTest(edit) && lostLines(edit.before, edit.after).some(isAssertion)),
  );

/** Any change to them but the addition of tests. No referee may allow it on the goal's words. */
export const changedPlannedTests = (edits: Edit[], plans: Plans): Violation[] =>
  violationFor(among(edits, plans).filter((edit) => !addsPlainTests(edit)));
