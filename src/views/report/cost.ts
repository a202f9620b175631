import { type Cost, callsWithout, type Unit } from "../../ledger/cost.ts";
import { counted, dollars, grouped } from "../../system/text.ts";

export const figureWords = (figure: number, unit: Unit): string =>
  unit === "usd" ? dollars(figure) : grouped(Math.round(figure));

/** Such as "$1.20", "at least $1.20" or "unknown". */
export function costWords(cost: Cost, unit: Unit): string {
  const figure = cost[unit];
  return figure === null ? "unknown" : `${callsWithout(cost, unit) > 0 ? "at least " : ""}${figureWords(figure, unit)}`;
}

/** The unit that says most about `cost`. */
export const unitFor = ({ usd, tokens }: Cost): Unit => (usd === null && tokens !== null ? "tokens" : "usd");

/** One figure that needs no label. */
export function priceWords(cost: Cost): string {
  if (unitFor(cost) === "tokens") return `${costWords(cost, "tokens")} tokens`;
  return cost.usd === null ? "cost unknown" : costWords(cost, "usd");
}

/** Such as "$1.20, in 2 calls". */
export const callsWords = (cost: Cost): string =>
  `${priceWords(cost).replace(/^cost /, "")}, in ${counted(cost.calls, "call")}`;
