import type { Proof } from "../ledger/events.ts";
import type { Audit } from "../loop/in-copy/audit.ts";
import type { Review, Reviewed } from "../loop/in-copy/review.ts";
import { clip, counted, firstFew, oneLine } from "../system/text.ts";
import { proofWords, shortHash, spendingWords } from "./words.ts";

const indented = (text: string): string => text.replace(/^/gm, "    ");

const lines = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join("\n");

export const proofLines = (name: string, proof: Proof, remark = ""): string =>
  lines(`  ${name}: ${proofWords(proof)}${remark}`, !remark && proof.excerpt && indented(clip(proof.excerpt, 2000)));

function criterionLines({ id, result, proof, evidence = [], findings = [], question }: Reviewed): string {
  if (result === "red" && proof) return proofLines(id, proof);
  return lines(
    `  ${id}: ${result === "none" ? "no verdict" : result}${proof ? ` (its ${proof.measured ? "figure" : "check"} is ${proofWords(proof)})` : ""}`,
    question && indented(question),
    ...findings.map(({ severity, summary, lens, outOfScope }) =>
      indented(`${severity}${lens ? `, ${lens}` : ""}${outOfScope ? ", not counted" : ""}: ${oneLine(summary, 2000)}`),
    ),
    ...evidence.map(({ action, observed }) => indented(`evidence: ${oneLine(action)}: ${oneLine(observed)}`)),
  );
}

const VERDICTS: Record<Review["verdict"], string> = {
  pass: "The checker could not refute the work.",
  fail: "The work does not hold.",
  undecided: "A person has to decide.",
};

export function reviewText(review: Review): string {
  const { verdict, commit, base, changed, borrowed, remarks, criteria, gates, halted, campaign, copy } = review;
  const work = commit ? `Commit ${shortHash(commit)}` : "The uncommitted work";
  return lines(
    `${work}: ${counted(changed, "file")} changed${base ? ` since ${shortHash(base)}` : ""}.`,
    borrowed.length > 0 && `The copy has this checkout's ignored files: ${firstFew(borrowed, 5, oneLine)}.`,
    ...remarks.map((remark) => `  note: ${oneLine(remark, 400)}`),
    ...criteria.map(criterionLines),
    ...gates.map((gate) =>
      proofLines(`gate ${oneLine(gate.command)}`, gate, gate.redBefore ? " (red without the work too)" : ""),
    ),
    `\n${verdict}: ${halted?.detail ?? VERDICTS[verdict]}`,
    campaign.calls > 0 && `Spent: ${spendingWords(campaign, counted(campaign.calls, "call"))}.`,
    copy && `The copy is in ${copy}.`,
  );
}

export function auditText(audit: Audit): string {
  const { holds, commit, fromLedger, source, leftOut, proofs, unchecked, setUp, copy } = audit;
  const red = proofs.filter(({ green }) => !green).length;
  const origin = "commit" in source ? `the message of commit ${shortHash(source.commit)}` : source.contract;
  const subject = `${fromLedger ? "The campaign's proofs" : "The checks"}, from ${origin}`;
  return lines(
    `${subject}, on a clean checkout of ${shortHash(commit)}:`,
    ...proofs.map((proof) => proofLines(proof.criterion ?? `gate ${oneLine(proof.command)}`, proof)),
    ...unchecked.map((id) => `  ${id}: not audited, since it has no check`),
    ...leftOut.map((what) => `  not audited: ${oneLine(what)}`),
    holds
      ? "\nEvery proof holds."
      : `\n${red} of ${counted(proofs.length, "proof")} ${red === 1 ? "does" : "do"} not hold.`,
    !holds &&
      !setUp &&
      "A clean checkout has none of your ignored files. If the checks need any, give the contract a `workspace.setup` that makes them.",
    copy && `The checkout is in ${copy}.`,
  );
}
