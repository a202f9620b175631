// Where a report goes, and what it says of a ledger that is not as a run left it.
import { describe, expect, test } from "bun:test";
import fs from "node:fs";
import { Loop } from "../support/loop.ts";
import { Project } from "../support/project.ts";

const LEDGER = ".proofloop/loop/ledger.jsonl";
const texts = (project) =>
  Promise.all(
    ["html", "markdown"].map(
      async (format) => (await project.proofloop("report", "--format", format, "--out", "-")).stdout,
    ),
  );

describe.concurrent("report", () => {
  test("--out refuses the loop's own files and git's, by any name", async () => {
    using loop = new Loop();
    await loop.run();
    loop.contract({}, "other.md");
    loop.sh("ln -s loop-contract.md link.md; ln -s .git door");
    const own = ["loop-contract.md", "link.md", "other.md", LEDGER, ".git/proofloop/loop/ledger.mirror", "door/HEAD"];
    const before = own.map((file) => loop.read(file));
    for (const out of [...own, "STOP", "src/../STEERING.md", "folder/"])
      expect([out, (await loop.proofloop("report", "--contract", "other.md", "--out", out)).code]).toEqual([out, 2]);
    expect(own.map((file) => loop.read(file))).toEqual(before);
    expect(["STOP", "STEERING.md", "folder"].filter((file) => loop.exists(file))).toEqual([]);
  });

  test("--out keeps what another file held, and says where", async () => {
    using loop = new Loop({ files: { "notes.md": "My only notes.\n" } });
    const { code, stderr } = await loop.proofloop("report", "--out", "notes.md");
    expect([code, loop.read("notes.md")]).toEqual([0, expect.stringContaining("No campaign")]);
    expect(loop.read(/kept as (.*)/.exec(stderr)[1])).toBe("My only notes.\n");
    expect(await loop.proofloop("report", "--out", "notes.md")).toMatchObject({ code: 0, stderr: "" });
    await loop.proofloop("report", "--out", "../page.html");
    await loop.run();
    expect(await loop.proofloop("report", "--out", "../page.html")).toMatchObject({ code: 0, stderr: "" });
  });

  test.if(fs.existsSync("/dev/full"))("output that is lost fails it, and a pipe gets nothing but the report", () => {
    using loop = new Loop();
    expect(loop.sh("$PROOFLOOP report --format md 2>&1 > /dev/full || echo exit=$?")).toMatch(
      /Could not print.*exit=2/s,
    );
    expect(JSON.parse(loop.sh("$PROOFLOOP report --json --out /dev/stdout | cat")).name).toBe("loop");
  });

  test("says that the ledger's file was altered", async () => {
    using loop = new Loop();
    await loop.run();
    for (const text of await texts(loop)) expect(text).not.toContain("altered");
    loop.write({ [LEDGER]: loop.read(LEDGER).replace('"green":false', '"green":true') });
    for (const text of await texts(loop)) expect(text).toMatch(/has been altered.*mirror/);
  });

  test("lists what was recorded by hand, where no loop has run", async () => {
    using project = new Project();
    await project.proofloop("prove", "--note", "after the <b>upgrade", "--", "test", "-d", "missing");
    await project.proofloop("ledger", "record", "The mirror was down.");
    for (const text of await texts(project)) {
      expect(text).toMatch(/Recorded by hand.*test -d missing.*red, exit 1/s);
      expect([text.includes("upgrade"), text.includes("<b>upgrade"), text.includes("The mirror was down.")]).toEqual([
        true,
        false,
        true,
      ]);
    }
  });

  test("keeps the lines of an ending apart in Markdown", async () => {
    using loop = new Loop({ contract: { gates: ["./missing"] } });
    await loop.run();
    expect((await texts(loop))[1]).toContain("not found\n\nInstall");
  });
});
