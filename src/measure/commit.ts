// What the commit of a gain says. Pure.

import type { CriterionState } from "../ledger/criterion-state.ts";
import type { Campaign } from "../ledger/state.ts";
import { figureOf, measurementText, spreadText } from "./words.ts";

/** Undefined unless the criterion's latest attempt is a gain that has yet to land. */
export function gainMessage(
  { id, definition, history: { series } }: CriterionState,
  { proofs }: Campaign,
): { subject: string; body: string } | undefined {
  const { compared, commit } = series?.trials.at(-1) ?? {};
  const { measured, tree } = proofs.get(definition) ?? {};
  if (!measured || commit || compared?.result !== "gain" || compared.tree !== tree) return undefined;
  const [{ values, best }, { aim, unit }] = [compared, measured];
  const overall = `In all: ${measurementText(measured)}.`.replace("; the aim", ".\nThe aim");
  return {
    subject: `${aim.better === "lower" ? "Lower" : "Raise"} "${id}" from ${figureOf(best)} to ${figureOf(values, unit)}`,
    body: [
      `Criterion "${id}": a gain, measured by turns and verified.`,
      `Before: ${spreadText(best, unit)}`,
      `After: ${spreadText(values, unit)}`,
      overall,
    ].join("\n"),
  };
}
