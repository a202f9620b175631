import { historyOf, wasRedOn } from "../state.ts";
import { noteFailure } from "./failures.ts";
import type { Rules } from "./rules.ts";

export const PROOF_RULES: Rules = {
  always: {
    byproducts({ byproducts }, { created, rewritten, empty = [], filled = [] }) {
      for (const path of created) byproducts.created.add(path);
      for (const path of rewritten) byproducts.rewritten.add(path);
      for (const path of empty) byproducts.empty.add(path);
      for (const path of filled) byproducts.created.delete(path);
    },
  },
  inCampaign: {
    proof(campaign, proof, { verdicts }) {
      if (!proof.definition) return;
      const flaky = proof.green && wasRedOn(campaign, proof.definition, proof.tree);
      campaign.proofs.set(proof.definition, proof);
      if (proof.gate !== undefined && proof.green && !campaign.open) campaign.binding.add(proof.definition);
      if (proof.criterion === undefined) return;
      const history = historyOf(campaign, proof.criterion);
      if (proof.problem === "flaky" || flaky) history.flaky = true;
      if (proof.problem === "flaky") {
        history.mixedRuns.all += proof.runs.length;
        history.mixedRuns.red += proof.runs.filter((code) => code !== 0).length;
      }
      // A pass vouched for a green proof. Whatever makes that tree green again has not been judged.
      const last = verdicts.get(proof.criterion);
      if (last?.verdict === "pass" && wasRedOn(campaign, last.definition, last.tree)) verdicts.delete(proof.criterion);
      if (proof.fingerprint && campaign.open?.criterion !== proof.criterion)
        noteFailure(history, proof.fingerprint, proof.figures);
    },
  },
};
