// Codex gives no error codes, only its own wording of each error.
import type { AgentFailure, FailureKind } from "proofloop/sdk";
import { inSeconds, kindOf } from "./support/failures.ts";

const WORDINGS: [RegExp, FailureKind][] = [
  [/^Quota exceeded|out of credits/, "billing"],
  [/^You.ve hit your usage limit|^rate limit exceeded/, "rate-limit"],
  [/^Missing environment variable|access token could not be refreshed|^Not logged in/, "authentication"],
  [
    /experiencing high demand|model is at capacity|^stream disconnected|^Connection failed|^request timed out/,
    "outage",
  ],
  [/^sandbox error|\bbwrap: /, "permission"],
];

/** "try again in 2s", or "try again at 5:13 PM" in local time, with a date unless it is today. */
function statedReset(message: string): number | undefined {
  const [, amount, unit] = message.match(/try again in ([\d.]{1,12}) ?(ms|s)/i) ?? [];
  if (amount) return inSeconds(Number(amount) / (unit === "ms" ? 1000 : 1));
  const [, day, year, time] = message.match(/try again at (?:(\w{3} \d\d?)\w\w, (\d{4}) )?(\d\d?:\d\d [AP]M)/i) ?? [];
  const moment = Date.parse(`${day ? `${day} ${year}` : new Date().toDateString()} ${time}`);
  // The seconds are cut off.
  return time && moment ? moment + 60_000 : undefined;
}

export function codexFailure(message: string, loggedReset: number | undefined): AgentFailure {
  const status = message.match(/^(?:unexpected status|exceeded retry limit, last status:) (\d{3})/)?.[1];
  const worded = status ? undefined : WORDINGS.find(([wording]) => wording.test(message))?.[1];
  const kind = worded ?? kindOf(status ? Number(status) : undefined, message);
  return { kind, message, resetsAt: kind === "rate-limit" ? (loggedReset ?? statedReset(message)) : undefined };
}
