import { expect, test } from "bun:test";
import fs from "node:fs";
import fc from "fast-check";
import { Ledger } from "../../src/ledger/ledger.ts";
import { ledgerFile, mirrorFile, readEvents } from "../../src/ledger/read.ts";
import { verifyLedger } from "../../src/ledger/verify.ts";
import { recordByHand } from "../../src/loop/by-hand.ts";
import { pathsOf } from "../../src/system/loop-paths.ts";
import { Project } from "../support/project.ts";

const notes = (places) => [...readEvents(places)].filter(({ type }) => type === "note").map(({ text }) => text);

function filled(project, texts) {
  const places = pathsOf(project.dir, "loop");
  for (const text of texts) recordByHand(places, { type: "note", text });
  return places;
}

test("any text comes back as it went in", () => {
  using project = new Project();
  const texts = fc.sample(fc.string({ unit: "binary" }), { seed: 1, numRuns: 100 });
  const places = filled(project, texts);
  expect([notes(places), verifyLedger(places)]).toEqual([texts, { intact: true, events: 100 }]);
});

test("any changed byte and any cut is detected, then restored", async () => {
  using project = new Project();
  const places = filled(project, ["one", "two", "three"]);
  const property = fc.property(fc.nat(), fc.boolean(), (offset, cut) => {
    const bytes = fs.readFileSync(ledgerFile(places));
    const at = offset % bytes.length;
    bytes[at] ^= 1;
    fs.writeFileSync(ledgerFile(places), cut ? bytes.subarray(0, at) : bytes);
    expect(verifyLedger(places).intact).toBe(false);
    new Ledger(places);
    expect([verifyLedger(places).intact, notes(places)]).toEqual([true, ["one", "two", "three"]]);
  });
  await fc.assert(property, { seed: 2, numRuns: 60 });
});

test("a crash at any byte of an append is no tampering", () => {
  using project = new Project();
  const places = filled(project, ["one", "two"]);
  const whole = fs.readFileSync(ledgerFile(places));
  const start = whole.indexOf(10) + 1;
  const end = whole.length;
  for (const [mirror, ledger] of [
    [start + 9, start],
    [end - 1, start],
    [end - 1, start + 9],
    [end - 1, end - 1],
    [end - 1, end],
  ]) {
    fs.writeFileSync(mirrorFile(places), whole.subarray(0, mirror));
    fs.writeFileSync(ledgerFile(places), whole.subarray(0, ledger));
    expect(verifyLedger(places).intact).toBe(true);
    expect([new Ledger(places).restorations, notes(places).length]).toEqual([0, ledger === end ? 2 : 1]);
  }
});

test("only a run may record evidence", () => {
  using project = new Project();
  expect(() => recordByHand(filled(project, []), { type: "proof", criterion: "tests", green: true })).toThrow(
    "Only a run",
  );
});

test("notes from many processes keep one chain", async () => {
  using project = new Project();
  await Promise.all(Array.from({ length: 12 }, (_, index) => project.proofloop("ledger", "record", `note ${index}`)));
  expect((await project.proofloop("ledger", "verify", "--json")).json).toEqual({ intact: true, events: 12 });
  expect((await project.proofloop("ledger", "report")).stdout).toContain("note 11");
});
