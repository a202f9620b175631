import { ava } from "./runners/ava.ts";
import { bun } from "./runners/bun.ts";
import { cargo } from "./runners/cargo.ts";
import { deno } from "./runners/deno.ts";
import { dotnet } from "./runners/dotnet.ts";
import { exunit } from "./runners/exunit.ts";
import { go } from "./runners/go.ts";
import { jest } from "./runners/jest.ts";
import { gradle, maven } from "./runners/jvm.ts";
import { mocha } from "./runners/mocha.ts";
import { nodeTest } from "./runners/node-test.ts";
import { phpunit } from "./runners/phpunit.ts";
import { pytest } from "./runners/pytest.ts";
import { minitest, rspec } from "./runners/ruby.ts";
import { tap } from "./runners/tap.ts";
import { unittest } from "./runners/unittest.ts";
import { vitest } from "./runners/vitest.ts";
import type { Runner } from "./tally.ts";

export const RUNNERS: Runner[] = [
  nodeTest,
  tap,
  mocha,
  jest,
  vitest,
  bun,
  deno,
  ava,
  pytest,
  unittest,
  cargo,
  go,
  rspec,
  minitest,
  exunit,
  phpunit,
  maven,
  gradle,
  dotnet,
];
