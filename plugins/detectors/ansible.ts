import type { Detector } from "proofloop/sdk";
import { declare } from "./support/declare.ts";

export const ansible: Detector = declare({
  name: "ansible",
  files: ["molecule/*/molecule.yml", "{.ansible-lint,.ansible-lint.yml,ansible.cfg,galaxy.yml,tasks/main.yml}"],
  rules: [
    { command: "molecule test", kind: "test", confidence: 0.65, given: ["molecule/default/molecule.yml"] },
    { command: "ansible-lint", kind: "lint", confidence: 0.5 },
  ],
});
