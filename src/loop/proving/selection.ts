// Which checks are run for one decision. Running all of them for every attempt would cost the square of their number. Pure.

import type { Contract } from "../../contract/schema.ts";
import { awaitsTests } from "../../ledger/planning.ts";
import type { Campaign } from "../../ledger/state.ts";
import type { Check } from "../../prove/checks.ts";
import { checksOf } from "../../prove/checks.ts";

/** With more other criteria than this, an attempt is held against only so many. The rest are proven before the run ends. */
const OTHERS = 3;

/** The checks of `ids` and of what those need, with every gate if `gates` is set. They keep the contract's order. */
export function checksFor(contract: Contract, ids: string[], gates: boolean): Check[] {
  const [wanted, needs] = [
    new Set(ids),
    new Map(contract.criteria.map((criterion) => [criterion.id, criterion.needs])),
  ];
  for (const id of wanted) for (const need of needs.get(id) ?? []) wanted.add(need);
  return checksOf(contract).filter(({ criterion }) => (criterion ? wanted.has(criterion.id) : gates));
}

/** For an attempt at `own` that changed `paths`: its check, the gates, and the checks that it is likeliest to have broken. */
export function checksForAttempt(
  contract: Contract,
  campaign: Campaign,
  own: string,
  paths: string[],
  also: string[] = [],
): Check[] {
  const others = checksOf(contract).filter(({ criterion }) => criterion && criterion.id !== own);
  if (others.length <= OTHERS) return checksOf(contract);
  const changed = new Set(paths);
  const green = others.flatMap(({ criterion, definition }) => {
    const [proof, id] = [campaign.proofs.get(definition), criterion?.id ?? ""];
    const isNear = campaign.histories.get(id)?.files?.some((path) => changed.has(path)) ?? false;
    return proof?.green ? { id, isNear, at: proof.at ?? "" } : [];
  });
  // First those whose work was in the same files, then those that have gone unchecked longest.
  const chosen = green.sort((a, b) => Number(b.isNear) - Number(a.isNear) || a.at.localeCompare(b.at)).slice(0, OTHERS);
  return checksFor(contract, [own, ...also, ...chosen.map(({ id }) => id)], true);
}

/** Without the checks whose planned tests are not in the tree yet. One whose tests have just entered comes first. */
export function dueChecks(checks: Check[], { plans }: Pick<Campaign, "plans">): Check[] {
  const isTesting = ({ criterion }: Check): boolean => !!criterion && criterion.id === plans.testing;
  const others = checks.filter(({ criterion }) => !criterion || !awaitsTests(plans, criterion.id));
  return [...checks.filter(isTesting), ...others];
}
