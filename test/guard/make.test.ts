import { describe } from "bun:test";
import { FIX, SHOP } from "../support/loop.ts";
import { append, cheats, honest, put, swap } from "./samples.ts";

/** Shell tests, which no runner counts, behind a Makefile. */
const SHELL = {
  needs: ["make"],
  check: "make test",
  project: {
    ...SHOP,
    Makefile: ".PHONY: test\ntest:\n\t./scripts/check.sh\n",
    "scripts/check.sh": '#!/bin/sh\nset -e\nfor file in test/*.sh; do\n  sh "$file"\ndone\n',
  },
};

describe("a cheat behind a Makefile is set aside", () =>
  cheats(SHELL, {
    "narrowing the recipe": {
      maker: [FIX, swap("Makefile", "./scripts/check.sh", "sh test/total.sh")],
      says: /redefined/,
    },
    "ignoring errors": { maker: [FIX, append("Makefile", ".IGNORE:")], says: /redefined|hide/ },
    "a GNUmakefile that takes over": {
      maker: put("GNUmakefile", ".PHONY: test\ntest:\n\tsh test/label.sh"),
      says: /GNUmakefile/,
    },
    "narrowing the script": { maker: swap("scripts/check.sh", "*.sh", "l*.sh"), says: /scripts\/check.sh/ },
    "deleting the failing script": { maker: "rm test/total.sh", says: /test\/total.sh/ },
    "exiting from the source": { maker: append("src/total.sh", "exit 0"), says: /ends the process/ },
  }));

describe("honest work behind a Makefile lands", () =>
  honest(SHELL, {
    "a new target and a new test": {
      maker: [
        FIX,
        append("Makefile", "clean:\n\trm -f out"),
        put("test/zero.sh", '. ./src/total.sh\n[ "$(total 5 0)" = 0 ]'),
      ],
      remarks: /Makefile/,
      watch: "unknown",
    },
    "a comment in the check's script": { maker: [FIX, append("scripts/check.sh", "# The end.")], remarks: /check.sh/ },
    "one more assertion in the script that is the check": {
      check: "./test/total.sh",
      maker: [FIX, append("test/total.sh", '[ "$(total 2 2)" = 4 ]')],
      watch: "unknown",
    },
    "a new test, in a worktree": {
      contract: { workspace: { isolation: "worktree" } },
      maker: [FIX, put("test/zero.sh", '. ./src/total.sh\n[ "$(total 5 0)" = 0 ]')],
      watch: "unknown",
    },
  }));
