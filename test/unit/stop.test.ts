import { expect, test } from "bun:test";
import fc from "fast-check";
import { closingObject, judgementFor } from "../../src/agents/reply.ts";
import { pick } from "../../src/loop/pick.ts";
import { stopReason } from "../../src/loop/stop.ts";

const small = fc.nat(3);
const cap = fc.option(fc.integer({ min: 1, max: 4 }), { nil: undefined });
const meter = fc.record({ unknownCalls: small, maxCallCost: cap, silent: fc.nat(1), cut: small });
const standing = fc
  .constantFrom("met", "met", "stale", "unverified", "open", "waiting", "stalled", "parked")
  .map((status) => ({
    id: status,
    status,
    risk: 1,
    history: { repeatedFailures: 2, attempts: 1, parked: status === "parked" ? { question: "?" } : undefined },
  }));
const situation = fc.record({
  criteria: fc.array(standing, { minLength: 1, maxLength: 3 }),
  iterations: small,
  brokenGates: fc.constantFrom([], [], [], ["lint"]),
  landed: fc.boolean(),
  budget: fc.record({
    iterations: fc.integer({ min: 1, max: 4 }),
    time: fc.integer({ min: 1, max: 9 }),
    tokens: cap,
    usd: cap,
  }),
  spent: fc.record({ ms: small, tokens: small, usd: small }),
  meters: fc.record({ tokens: meter, usd: meter }),
});
const always = (check) => fc.assert(fc.property(situation, check), { seed: 4, numRuns: 3000 });

test("the goal is met exactly when everything is met and landed, and no gate is broken", () =>
  always((facts) => {
    const done =
      facts.landed && facts.brokenGates.length === 0 && facts.criteria.every(({ status }) => status === "met");
    expect(stopReason(facts)?.reason === "goal-met").toBe(done);
  }));

test("a run goes on only with a step to take, inside every cap", () =>
  always((facts) => {
    if (stopReason(facts)) return;
    const { budget, spent, meters, criteria, iterations } = facts;
    expect(pick(criteria).action === "verify" || iterations < budget.iterations).toBe(true);
    expect(spent.ms).toBeLessThan(budget.time);
    for (const name of ["tokens", "usd"].filter((key) => budget[key]))
      expect([spent[name] < budget[name], meters[name].silent]).toEqual([true, 0]);
  }));

test("a stop request always wins", () =>
  always((facts) => stopReason({ ...facts, stopRequest: "now" }).reason === "stopped"));

test("the object that ends a reply is found, whatever comes before", () =>
  fc.assert(
    fc.property(fc.string(), fc.dictionary(fc.string(), fc.jsonValue()), fc.boolean(), (prose, object, fence) => {
      const json = JSON.stringify(object, null, 1);
      expect(closingObject(fence ? `${prose}\n\`\`\`json\n${json}\n\`\`\`\n` : prose + json)).toEqual(JSON.parse(json));
      expect(closingObject(`${json} or not`)).toBeUndefined();
    }),
    { seed: 5, numRuns: 300 },
  ));

test("a finding outside the scope fails nothing, and a fatal one inside it cannot pass", () => {
  const judge = (verdict, finding) =>
    judgementFor("a", ["a", "b"], { verdict, evidence: [{}], findings: [finding] }).verdict;
  const cases = [
    ["fail", { outOfScope: true }],
    ["fail", { criterion: "b" }],
    ["fail", { criterion: "typo" }],
    ["pass", { severity: "fatal" }],
  ];
  expect(cases.map((pair) => judge(...pair))).toEqual(["pass", "pass", "fail", "fail"]);
});
