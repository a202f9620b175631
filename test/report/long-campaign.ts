/** The events of a campaign whose attempts are set aside and refuted in turn, with `text` wherever an agent writes. */
function* entries({ iterations, criteria: count, text }) {
  const ids = Array.from({ length: count }, (_, index) => `c${index}`);
  const criteria = ids.map((id) => ({ id, claim: text, check: `check ${id}`, definition: id, needs: [], risk: 1 }));
  const terms = { hash: "h", goal: text, criteria, gates: [], budget: { iterations, time: 3.6e9, stall: iterations } };
  const proof = (criterion, tree, failed) => {
    const result = { green: false, exit: 1, runs: [1], durationMs: 900, excerpt: text };
    const tests = { runners: ["tap"], passed: 3, failed, skipped: 0 };
    return { type: "proof", criterion, definition: criterion, command: `check ${criterion}`, tree, tests, ...result };
  };
  let tree = "t0";
  yield { type: "run-started", version: "0", plugins: [], mark: "m" };
  yield { type: "campaign-started", terms, tree, head: "h" };
  for (const id of ids) yield proof(id, tree, 400);
  for (let iteration = 1; iteration <= iterations; iteration++) {
    const [criterion, log, next] = [ids[iteration % count], `log${iteration}`, `t${iteration}`];
    const usage = { inputTokens: 9000, outputTokens: 500, usd: 0.1 };
    yield { type: "iteration-started", iteration, criterion, tree, head: "h" };
    yield { type: "call-started", role: "maker", agent: "command", criterion, log };
    yield { type: "call-ended", role: "maker", log, usage, ended: "exited", exit: 0, durationMs: 5000 };
    yield { type: "attempt", iteration, tree: next, changed: 1, files: ["a"], account: text, tampering: [] };
    for (const id of ids.slice(0, 2)) yield proof(id, next, Math.ceil(400 * (1 - iteration / (iterations + 1))));
    if (iteration % 2) {
      yield { type: "set-aside", iteration, cause: "violation", summary: text, ref: `refs/kept/${iteration}`, tree };
    } else {
      tree = next;
      const findings = Array(20).fill({ severity: "major", summary: text });
      yield { type: "verdict", criterion, definition: criterion, verdict: "fail", tree, evidence: [], findings };
    }
    yield { type: "iteration-ended", iteration, criterion, outcome: iteration % 2 ? "violation" : "refuted" };
  }
  yield { type: "remarks", tree, remarks: Array(20).fill(text) };
  for (const criterion of ids) yield { type: "parked", criterion, question: text, options: [text, text], by: "maker" };
  yield { type: "run-ended", reason: "needs-human", detail: text, exit: 12 };
}

export function* longCampaign(shape) {
  let seq = 0;
  for (const entry of entries(shape)) yield { ...entry, seq: ++seq, at: new Date(seq * 1000).toISOString(), hash: "h" };
}
