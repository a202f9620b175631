import { describe, expect, test } from "bun:test";
import { Loop } from "../support/loop.ts";

const MAKER = `touch "$(grep -o 'Add the [a-z]*' "$BOX/maker.prompt.$N" | head -1 | cut -c9-)"`;
const goal = (loop, name, check = `test -e ${name}`) =>
  loop.proofloop(
    ...["run", "--goal", `Add the ${name}`, "--check", check],
    ...["--maker", `${loop.box}/maker`, "--checker", `${loop.box}/checker`],
  );
const branches = (loop) => loop.sh("git for-each-ref --format='%(refname:lstrip=3)' refs/heads/proofloop").split("\n");

describe.concurrent("several loops", () => {
  test("each goal gets a loop, commands mean the latest, and no contract is taken for work", async () => {
    using loop = new Loop({ maker: MAKER });
    loop.sh("git rm -q loop-contract.md; git commit -qm bare");
    for (const name of ["menu", "logo"]) expect((await goal(loop, name)).code).toBe(0);
    expect((await goal(loop, "logo", "test -f logo")).code).toBe(0);
    expect(branches(loop)).toEqual(["add-the-logo", "add-the-logo-2", "loop"]);
    expect(loop.sh("git log --format= --name-only --branches --not main | sort -u")).toBe("logo\nmenu");

    const { stdout, stderr } = await loop.start(["status"], { cwd: "src" }).done;
    expect(stderr).toContain("Using ../loop-contract.add-the-logo-2.md, the latest loop.");
    expect(stdout).toContain("`proofloop merge --contract ../loop-contract.add-the-logo-2.md`");
    expect((await loop.run()).stderr).toContain("Using loop-contract.add-the-logo-2.md");
    expect((await loop.proofloop("merge", "--json")).json.branch).toBe("proofloop/add-the-logo-2");

    expect((await goal(loop, "menu")).stderr).toContain("Using loop-contract.md");
    expect([loop.calls("maker"), branches(loop).length]).toEqual([3, 3]);
    expect((await loop.proofloop("merge")).code).toBe(0);
    expect(loop.sh("git ls-files logo menu '*.md'")).toBe("logo\nmenu");
  });

  test("a committed contract stays as it is, and a script's run stays with it", async () => {
    using loop = new Loop({ maker: MAKER });
    expect((await goal(loop, "menu")).code).toBe(0);
    expect(loop.sh("git status --porcelain")).toBe("?? loop-contract.add-the-menu.md");
    const { json, stderr } = await loop.run("--dry-run");
    expect([json.workspace.branch, stderr]).toEqual([
      "proofloop/loop",
      expect.stringContaining("Using loop-contract.md, the committed contract."),
    ]);
  });

  test("a loop that --contract names is neither the latest nor another loop's work", async () => {
    using loop = new Loop();
    loop.contract({}, "nightly.md");
    await loop.run("--contract", "nightly.md");
    expect((await loop.proofloop("status")).stdout).toContain("No campaign has started");
    await loop.run();
    expect([loop.landed("nightly.md"), loop.landed("src/total.sh")]).toEqual([undefined, expect.stringContaining("*")]);
  });
});
