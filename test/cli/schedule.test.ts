import { describe, expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { parse } from "yaml";
import { FIX, Loop, PASS, SHOP, spend } from "../support/loop.ts";
import { installed } from "../support/project.ts";

const FOLDER = `it's "100%" $HOME & <more>`;

/** A loop in an awkward folder, and its unit saved in the box. */
async function scheduled(scheduler, ...flags) {
  const loop = new Loop({
    project: Object.fromEntries(Object.entries(SHOP).map(([name, text]) => [`${FOLDER}/${name}`, text])),
  });
  loop.script({ maker: `${FIX}; ${spend({ usd: 0 })}`, checker: `${PASS}; ${spend({ usd: 0 })}` });
  loop.contract({ budget: { usd: 2 }, trigger: { every: "6h" } }, `${FOLDER}/loop-contract.md`);
  loop.sh("git add -A; git commit -qm contract");
  const { json: unit } = await loop.start(["schedule", scheduler, "--json", ...flags], {
    cwd: FOLDER,
    env: { PATH: "/usr/bin:/bin" },
  }).done;
  for (const { name, text } of unit.files) loop.write({ [`../box/${name}`]: text });
  return Object.assign(loop, { unit, text: unit.files[0].text });
}

function expectToFix(loop, [program, ...args], env = {}) {
  const { stdout, stderr } = spawnSync(program, args, {
    cwd: loop.dir,
    env: { ...loop.env, ...env },
    encoding: "utf8",
  });
  expect(stdout + stderr).toContain("goal-met");
  expect(loop.sh("git branch --show-current")).toBe("main");
}

const python = (loop, code) => JSON.parse(loop.sh(`cd "$BOX"; /usr/bin/python3 -c '${code}'`));

describe.concurrent("a unit is read by its tool, and its command line works", () => {
  test.if(installed("systemd-analyze"))("systemd", async () => {
    using loop = await scheduled("systemd");
    expect(loop.text).toContain("a day, in 4 runs: $8.00");
    expect(
      loop.sh('cd "$BOX"; systemd-analyze verify ./proofloop-loop.service ./proofloop-loop.timer 2>&1'),
    ).not.toContain("proofloop-loop");
    // systemd prints the command line as it read it, quoted for a shell. It expands $$ only when it starts it.
    const read = loop
      .sh('cd "$BOX"; SYSTEMD_LOG_LEVEL=debug systemd-analyze verify ./proofloop-loop.service 2>&1')
      .match(/Command Line: (.*)/)[1];
    expectToFix(loop, ["sh", "-c", read.replaceAll("\\$\\$", "\\$")]);
  });

  test.if(installed("crontab"))("cron", async () => {
    using loop = await scheduled("cron");
    loop.sh('crontab -n "$BOX/proofloop-loop.cron"');
    const line = loop.text.trim().split("\n").at(-1).split(" ").slice(5).join(" ");
    expectToFix(loop, ["sh", "-c", line.split(/(?<!\\)%/)[0].replaceAll("\\%", "%")]);
  });

  test.if(installed("crontab"))("cron, with a PATH that is too long for its line", async () => {
    using loop = new Loop();
    const env = { PATH: `${"/opt/tools/bin:".repeat(80)}/usr/bin:/bin` };
    const [table, script] = (await loop.start(["schedule", "cron", "--json"], { env }).done).json.files;
    loop.write({ "../box/table": table.text, [`../home/.config/proofloop/${script.name}`]: script.text });
    loop.sh('crontab -n "$BOX/table"');
    expectToFix(loop, ["sh", "-c", table.text.trim().split("\n").at(-1).split(" ").slice(5).join(" ")]);
  });

  test.if(installed("/usr/bin/python3"))("launchd", async () => {
    using loop = await scheduled("launchd");
    const plist = python(
      loop,
      'import json, plistlib; print(json.dumps(plistlib.load(open("proofloop-loop.plist", "rb"))))',
    );
    expect(plist.StartCalendarInterval).toEqual([0, 6, 12, 18].map((Hour) => ({ Hour, Minute: 17 })));
    expectToFix(loop, plist.ProgramArguments);
  });

  test.if(installed("/usr/bin/python3"))("Task Scheduler", async () => {
    using loop = await scheduled("windows");
    const read =
      'import json, shlex, xml.etree.ElementTree as x; e = x.parse("proofloop-loop.xml").find(".//{*}Exec"); print(json.dumps(shlex.split(e[0].text + " " + e[1].text)))';
    expectToFix(loop, python(loop, read));
  });

  test.if(installed("actionlint"))("GitHub Actions", async () => {
    using loop = await scheduled("github", "--on", "schedule,push,issue,failure");
    loop.sh('actionlint "$BOX/proofloop-loop.yml"; ln -s "$PROOFLOOP" "$BOX/proofloop"');
    const { env, steps } = parse(loop.text).jobs.loop;
    const script = (wanted) => steps.find(({ name }) => name === wanted).run;
    expectToFix(loop, ["bash", "-ec", script("Run")], {
      ...env,
      PATH: `${loop.box}:${loop.env.PATH}`,
    });
    Object.assign(loop.env, env, { PATH: `${loop.box}:${loop.env.PATH}`, GITHUB_STEP_SUMMARY: `${loop.box}/summary` });
    loop.sh(script("Write the summary"));
    expect(loop.read(`${loop.box}/summary`)).toStartWith("## ✅ The goal is met.");
  });

  test("an interval that cron cannot keep is refused", async () => {
    using loop = new Loop();
    expect((await loop.proofloop("schedule", "cron", "--every", "7h")).stderr).toContain("hours that divide a day");
  });
});
