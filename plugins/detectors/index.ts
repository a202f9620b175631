import type { Detector } from "proofloop/sdk";
import { ansible } from "./ansible.ts";
import { autotools } from "./autotools.ts";
import { bats } from "./bats.ts";
import { bazel } from "./bazel.ts";
import { cargo } from "./cargo.ts";
import { circleCi, gitlabCi, otherServices, travis } from "./ci-services.ts";
import { cmake } from "./cmake.ts";
import { composer } from "./composer.ts";
import { dart } from "./dart.ts";
import { deno } from "./deno.ts";
import { docBuilders } from "./doc-builders.ts";
import { dotnet } from "./dotnet.ts";
import { elixir } from "./elixir.ts";
import { githubActions } from "./github-actions.ts";
import { go } from "./go.ts";
import { gradle } from "./gradle.ts";
import { agentGuides, contributorGuides, readme } from "./guides.ts";
import { cabal, stack } from "./haskell.ts";
import { hatch } from "./hatch.ts";
import { helm } from "./helm.ts";
import { maven } from "./maven.ts";
import { meson } from "./meson.ts";
import { mise } from "./mise.ts";
import { moreLanguages } from "./more-languages.ts";
import { nodeMonorepo } from "./node-monorepo.ts";
import { nodeRunners } from "./node-runners.ts";
import { nox } from "./nox.ts";
import { packageJson } from "./package-json.ts";
import { preCommit } from "./pre-commit.ts";
import { django, pytest, pythonLinters, unittest } from "./python.ts";
import { pythonTasks } from "./python-tasks.ts";
import { ruby } from "./ruby.ts";
import { sbt } from "./sbt.ts";
import { swift } from "./swift.ts";
import { just, make, taskfile } from "./task-runners.ts";
import { terraform } from "./terraform.ts";
import { testScripts } from "./test-scripts.ts";
import { tox } from "./tox.ts";
import { zig } from "./zig.ts";

/** Of two checks that rank the same, the earlier detector's comes first. */
export const detectors: Detector[] = [
  packageJson,
  nodeMonorepo,
  nodeRunners,
  deno,
  pytest,
  unittest,
  django,
  pythonLinters,
  pythonTasks,
  hatch,
  tox,
  nox,
  cargo,
  go,
  gradle,
  maven,
  sbt,
  dotnet,
  ruby,
  elixir,
  composer,
  swift,
  zig,
  dart,
  cabal,
  stack,
  cmake,
  meson,
  autotools,
  bazel,
  ...moreLanguages,
  make,
  just,
  taskfile,
  mise,
  bats,
  testScripts,
  preCommit,
  terraform,
  helm,
  ansible,
  ...docBuilders,
  githubActions,
  gitlabCi,
  travis,
  circleCi,
  ...otherServices,
  agentGuides,
  contributorGuides,
  readme,
];
