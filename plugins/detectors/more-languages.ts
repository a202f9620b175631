import type { Detector } from "proofloop/sdk";
import { declare } from "./support/declare.ts";

const testedBy = (name: string, manifest: string, command: string, tests: string): Detector =>
  declare({ name, files: [manifest], rules: [{ command, kind: "test", confidence: 0.7, given: [tests] }] });

/** Languages with one manifest and one way to test. */
export const moreLanguages: Detector[] = [
  testedBy("leiningen", "project.clj", "lein test", "test/**/*.clj*"),
  declare({
    name: "clojure",
    files: ["deps.edn"],
    rules: [
      { command: "bin/kaocha", kind: "test", confidence: 0.7, given: ["bin/kaocha"] },
      { command: "clojure -X:test", kind: "test", confidence: 0.4, says: /:exec-fn\s+\S*test/ },
      { command: "clojure -M:test", kind: "test", confidence: 0.38, says: /"-m"\s+"\S*(test-runner|kaocha)/ },
    ],
  }),
  testedBy("mill", "build.{mill,sc,mill.scala,mill.yaml}", "./mill __.test", "mill"),
  testedBy("pester", "{,src/,*/}*.psd1", 'pwsh -Command "Invoke-Pester -CI"', "{,test/,tests/,Tests/}*.Tests.ps1"),
  testedBy("rebar", "rebar.config", "rebar3 eunit", "test/*_{test,tests}.erl"),
  testedBy("gleam", "gleam.toml", "gleam test", "test/*.gleam"),
  testedBy("dune", "dune-project", "dune runtest", "{test,tests}/**/dune"),
  testedBy("crystal", "shard.yml", "crystal spec", "spec/**/*_spec.cr"),
  testedBy("nimble", "*.nimble", "nimble test", "tests/*.nim"),
  testedBy("julia", "Project.toml", "julia --project -e 'using Pkg; Pkg.test()'", "test/runtests.jl"),
  testedBy("r", "DESCRIPTION", "Rscript -e 'testthat::test_local()'", "tests/testthat/*"),
  testedBy("perl", "{Makefile.PL,Build.PL,cpanfile,dist.ini}", "prove -lr t", "t/**/*.t"),
  testedBy("busted", "{.busted,*.rockspec}", "busted", "spec/**/*_spec.lua"),
  testedBy("foundry", "foundry.toml", "forge test", "test/**/*.sol"),
];
