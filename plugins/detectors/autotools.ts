import type { Detector } from "proofloop/sdk";
import { declare } from "./support/declare.ts";

export const autotools: Detector = declare({
  name: "autotools",
  files: ["Makefile.am"],
  async rules(project) {
    const generate = (await project.exists("configure")) ? "" : "autoreconf -i && ";
    const says = /^(TESTS|check_PROGRAMS|check-local)\b|^SUBDIRS.*\btests?\b/m;
    return [{ command: `${generate}./configure && make check`, kind: "test", confidence: 0.6, says }];
  },
});
