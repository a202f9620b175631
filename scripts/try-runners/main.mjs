// Runs real test runners in many modes, and holds what is read against what the tests do. The runners must be on PATH.
// Usage: bun scripts/try-runners/main.mjs [REGEX] [NODE_MODULES]. With SHOW=1, the output of a misread run is printed.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { namesOf, shortfall } from "../../src/guard/compare.ts";
import { prove } from "../../src/prove/prove.ts";
import { PROJECTS } from "./projects.mjs";

const [only = "", modules] = process.argv.slice(2);

async function run({ files, skip }, scene, command, cwd) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    const filled = text.replaceAll("GOT", scene === "pass" ? 750 : 250).replace("«skip»", scene === "skip" ? skip : "");
    fs.writeFileSync(path.join(cwd, name), filled);
  }
  const lines = [];
  const log = { line: (line) => lines.push(line) };
  return { ...(await prove(command, { cwd, log, times: 1, env: { PYTHONDONTWRITEBYTECODE: "1" } })), lines };
}

/** `counts` are the passed and skipped tests once all is well, or null where the mode prints no results. */
function faultsOf({ fail, pass, skip }, counts) {
  const said = ({ report }) => report && [report.passed, report.failed, report.skipped].join();
  const lost = (now) => fail.report && shortfall(fail.report, now.report, () => true);
  const failed = namesOf(fail.report, "failed");
  if (!counts)
    return fail.green || !pass.green || fail.report || pass.report ? [["fail", "should have no results"]] : [];
  const [passed, skipped] = counts;
  return [
    (fail.green || said(fail) !== `${passed - 1},1,${skipped}`) && ["fail", `counted ${said(fail)}`],
    !(failed.length === 1 && /totals|^shop$/i.test(failed[0])) && ["fail", `named [${failed}] as failed`],
    (!pass.green || said(pass) !== `${passed},0,${skipped}`) && ["pass", `counted ${said(pass)}`],
    lost(pass) && ["pass", lost(pass)],
    passed > 1 && !lost(skip) && ["skip", "a skipped test was not missed"],
  ].filter(Boolean);
}

let [tried, wrong] = [0, 0];
for (const project of PROJECTS) {
  const cwd = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "shop-")));
  if (modules) fs.symlinkSync(modules, path.join(cwd, "node_modules"));
  for (const mode of project.modes) {
    const [command, counts = project.counts] = Array.isArray(mode) ? mode : [mode];
    if (!new RegExp(only).test(command)) continue;
    const scenes = {};
    for (const scene of ["fail", "pass", "skip"]) scenes[scene] = await run(project, scene, command, cwd);
    const faults = faultsOf(scenes, counts);
    console.log(`${faults.length > 0 ? "WRONG" : "ok   "} ${command}`);
    for (const [scene, fault] of faults) console.log(`      ${scene}: ${fault}`);
    if (faults[0] && process.env.SHOW) console.log(scenes[faults[0][0]].lines.join("\n"));
    [tried, wrong] = [tried + 1, wrong + Math.sign(faults.length)];
  }
  fs.rmSync(cwd, { recursive: true });
}
console.log(`${tried - wrong} of ${tried} modes are read rightly.`);
process.exitCode = Math.sign(wrong);
