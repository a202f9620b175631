import { checksTrailer } from "../../contract/recorded-checks.ts";
import type { CriterionState } from "../../ledger/criterion-state.ts";
import { criterionStates, isFresh } from "../../ledger/criterion-state.ts";
import type { Payloads } from "../../ledger/events.ts";
import { pendingGain } from "../../ledger/series.ts";
import type { Campaign } from "../../ledger/state.ts";
import { ownerOfWork } from "../../ledger/state.ts";
import { gainMessage } from "../../measure/commit.ts";
import { fingerprintOf } from "../../prove/noise/noise.ts";
import { firstFew, oneLine } from "../../system/text.ts";
import { campaignOf } from "../journal.ts";
import { baselinesOf } from "../measuring/prove.ts";
import { contentsOf } from "./contents.ts";
import type { Message } from "./messages.ts";
import { typeOf } from "./messages.ts";
import type { Lander } from "./publish.ts";
import { commitThroughHooks, proveRewrite, publish } from "./publish.ts";

/** A hook that rewrites files gets this many tries to settle. */
const ROUNDS = 3;

/** A step towards a number lands before the criterion is met. */
const isVerifiedGain = (criterion: CriterionState, campaign: Campaign): boolean =>
  !!pendingGain(criterion.history.series, campaign.tree) &&
  criterion.status !== "parked" &&
  criterion.verdict?.verdict === "pass" &&
  isFresh(criterion, campaign);

/** The criteria whose verified work waits to be committed. Pure. */
function verifiedWork(criteria: CriterionState[], campaign: Campaign): CriterionState[] {
  const met = criteria.filter((criterion) => criterion.status === "met" || isVerifiedGain(criterion, campaign));
  const owner = ownerOfWork(campaign);
  // A commit holds the whole tree, so nothing lands on top of another criterion's unfinished work.
  if (owner && !met.some(({ id }) => id === owner)) return [];
  if (met.length === criteria.length) return met;
  // A criterion that passed without an attempt must not cause changes to be committed.
  return met.filter(({ id, history }) => history.attempts > 0 || id === campaign.open?.criterion || id === owner);
}

/** The maker's message, or else the claims, followed by what was proven. */
function messageFor({ contract, journal }: Lander, criteria: CriterionState[]): Message {
  const { tree, allowed, open, unlandedWork, proofs } = campaignOf(journal);
  const gains = new Map(criteria.map((criterion) => [criterion.id, gainMessage(criterion, campaignOf(journal))]));
  const claims = oneLine(
    criteria.map(({ id, claim }) => gains.get(id)?.subject ?? claim.split("\n\n", 1)[0]).join(" "),
    72,
  ).replace(/\.$/, "");
  const [subject = "", ...said] = (open?.attempt?.message ?? unlandedWork?.message ?? claims).split("\n");
  const lines = criteria.map(
    ({ id, check, measure }) =>
      gains.get(id)?.body ?? `Criterion "${id}": ${check || measure ? "proven by its check and " : ""}verified.`,
  );
  for (const { files, quote, commit } of allowed)
    if (!commit)
      lines.push(
        `The referee allowed the changes to ${firstFew(files, 10, oneLine)}, on the words ${JSON.stringify(oneLine(quote))}.`,
      );
  const ids = criteria.map(({ id }) => id);
  const checks = checksTrailer(
    contract,
    journal.paths,
    ids,
    (definition) => !!proofs.get(definition)?.green,
    journal.ledger.redact,
    baselinesOf(campaignOf(journal)),
  );
  return {
    subject,
    body: [...said, "", ...lines].join("\n").trim(),
    trailers: `${checks}Proofloop-Tree: ${tree}`,
    type: typeOf(subject),
    scope: criteria[0]?.id ?? "loop",
  };
}

type Refused = Pick<Payloads["land-refused"], "summary" | "ofMessage">;

/** Why the work could not be committed, or undefined once it is. What a hook rewrites is proven before it lands. */
async function commit(lander: Lander, criteria: CriterionState[]): Promise<Refused | undefined> {
  const { journal, branch } = lander;
  for (let round = 1; round <= ROUNDS; round++) {
    const proven = campaignOf(journal).tree;
    const message = messageFor(lander, criteria);
    const { commit: made, tree, refusal, ofMessage } = await commitThroughHooks(lander, proven, message);
    const rewrite = tree === proven ? { entries: [] } : await proveRewrite(lander, tree, "hook");
    if (!("entries" in rewrite))
      return { summary: "The commit hook rewrote files, and that broke a check or weakened it." };
    if (made?.tree === tree) {
      const contents = contentsOf(branch.trees, branch.headTree(), tree, journal.paths.prefix);
      await publish(lander, made, [
        ...rewrite.entries,
        { type: "landed", criteria: criteria.map(({ id }) => id), commit: made.id, tree, ...contents },
      ]);
      return undefined;
    }
    for (const entry of rewrite.entries) journal.ledger.record(entry);
    if (tree === branch.headTree()) return undefined;
    if (tree === proven)
      return {
        summary: refusal ?? "The commit hook changed what was committed, so the commit was taken back.",
        ofMessage,
      };
  }
  return { summary: "The commit hook rewrites files every time that it runs." };
}

/** Commits the campaign's tree if it holds verified work. Returns what the project's hook has against that. */
export async function land(lander: Lander): Promise<string | undefined> {
  const { journal, branch } = lander;
  const campaign = campaignOf(journal);
  if (campaign.landRefused?.tree === campaign.tree) return campaign.landRefused.summary;
  const criteria = verifiedWork(criterionStates(journal.ledger.state), campaign);
  // If someone has moved the branch, the work must first be proven on top of their commits.
  if (criteria.length === 0 || campaign.tree === branch.headTree() || campaign.head !== branch.head()) return undefined;
  const refused = await commit(lander, criteria);
  if (!refused) return undefined;
  const fingerprint = fingerprintOf(refused.summary);
  journal.ledger.record({ type: "land-refused", tree: campaign.tree, ...refused, fingerprint });
  return refused.summary;
}
