import { describe, expect, test } from "bun:test";
import { FIX, Loop } from "../support/loop.ts";
import { commits } from "./support.ts";

const land = { run: 'touch "$BOX/live"', confirm: 'test -f "$BOX/live"' };

describe.concurrent("work that is not known to be live", () => {
  test("a failed delivery is not met by the confirmation of an earlier version", async () => {
    using loop = new Loop({ contract: { land: { ...land, run: "false" } }, files: { "../box/live": "" } });
    expect((await loop.run()).json).toMatchObject({
      reason: "needs-human",
      detail: expect.stringContaining("`false`"),
    });
  });

  test.each(["--if-red", "--fresh"])("run %s still delivers it, once approved", async (flag) => {
    using loop = new Loop({ contract: { production: true, land } });
    expect([(await loop.run()).code, (await loop.run(flag)).code]).toEqual([12, 12]);
    await loop.proofloop("approve");
    expect([(await loop.run(flag === "--fresh" ? "--if-red" : flag)).json.reason, loop.exists("../box/live")]).toEqual([
      "goal-met",
      true,
    ]);
    expect((await loop.run("--if-red")).json.reason).toBe("nothing-to-do");
  });

  test("the maker cannot rewrite the confirmation", async () => {
    using loop = new Loop({
      contract: { land: { run: "true", confirm: "./is-live" } },
      files: { "is-live": "#!/bin/sh\nexit 1\n" },
      maker: `${FIX}; printf '#!/bin/sh\\nls\\n' > is-live`,
    });
    expect([(await loop.run()).code, commits(loop)]).toEqual([11, 0]);
  });
});
