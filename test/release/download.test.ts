import { expect, test } from "bun:test";
import { parse } from "yaml";
import { Loop } from "../support/loop.ts";
import { installed } from "../support/project.ts";

test.if(["curl", "sha256sum", "tar"].every(installed)).each(["proofloop-1.0.0-linux-x64/proofloop", "release.tar.gz"])(
  "the workflow of `schedule github` installs from %s, and only with the right checksum",
  async (file) => {
    using loop = new Loop();
    const { steps } = parse((await loop.proofloop("schedule", "github")).stdout).jobs.loop;
    loop.write({
      "../box/install.sh": steps.find(({ name }) => name === "Install Proofloop").run,
      "../box/proofloop-1.0.0-linux-x64/proofloop": "#!/bin/sh\necho installed\n",
    });
    const install = (summed) =>
      loop.sh(`cd "$BOX"; tar -czf release.tar.gz proofloop-*
        RUNNER_TEMP=$BOX GITHUB_PATH=$BOX/path URL=file://$BOX/${file} SHA256=$(sha256sum < ${summed} | cut -c-64) bash -e install.sh
        "$(cat path)/proofloop"`);
    expect(() => install("install.sh")).toThrow("did NOT match");
    expect(install(file)).toEndWith("installed");
  },
);
