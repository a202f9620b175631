import type { Runner } from "proofloop/sdk";
import { ava } from "./ava.ts";
import { bun } from "./bun.ts";
import { cargo } from "./cargo.ts";
import { ctest } from "./ctest.ts";
import { deno } from "./deno.ts";
import { dotnet } from "./dotnet.ts";
import { exunit } from "./exunit.ts";
import { go } from "./go.ts";
import { gradle } from "./gradle.ts";
import { javascript } from "./javascript.ts";
import { jest } from "./jest.ts";
import { maven } from "./maven.ts";
import { minitest } from "./minitest.ts";
import { mocha } from "./mocha.ts";
import { nextest } from "./nextest.ts";
import { nodeTest } from "./node-test.ts";
import { nx } from "./nx.ts";
import { others } from "./others.ts";
import { phpunit } from "./phpunit.ts";
import { pytest } from "./pytest.ts";
import { python } from "./python.ts";
import { rspec } from "./rspec.ts";
import { tap } from "./tap.ts";
import { turbo } from "./turbo.ts";
import { unittest } from "./unittest.ts";
import { vitest } from "./vitest.ts";
import { wrappers } from "./wrappers.ts";

/** Those with results or a cache, which every run of a check attends to. */
export const runners: Runner[] = [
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
  nextest,
  go,
  rspec,
  minitest,
  exunit,
  phpunit,
  maven,
  gradle,
  ctest,
  dotnet,
  turbo,
  nx,
];

/** The many that are only known by their commands and files. They are made when asked for, to keep the start fast. */
export const tools = (): Runner[] => [...javascript(), ...python(), ...others(), ...wrappers()];
