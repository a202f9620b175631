import type { Detector } from "proofloop/sdk";
import { at, type Tree, textsOf } from "./support/tree.ts";
import { quoted } from "./support/words.ts";
import { yaml } from "./support/yaml.ts";

const REWRITER =
  /fix|fmt|format|black|isort|prettier|pyupgrade|autoflake|whitespace|line-ending|sort|_docs|docs$|toc$|lock|export|wrapper/;

function rewrites(hook: Tree): boolean {
  const words = ["entry", "args"].flatMap((key) => textsOf(at(hook, key))).join(" ");
  return /--(fix|write)\b/.test(words) || (REWRITER.test(at(hook, "id").text ?? "") && !words.includes("--check"));
}

export const preCommit: Detector = {
  name: "pre-commit",
  files: [".pre-commit-config.{yaml,yml}"],
  async detect(project) {
    const [file = ""] = project.matches;
    const hooks = at(await project.read(file, yaml), "repos")
      .items()
      .flatMap((repo) => at(repo, "hooks").items());
    const kept = hooks.find((hook) => !rewrites(hook));
    if (!kept) return { checks: [] };
    const skipped = [...new Set(hooks.filter(rewrites).map((hook) => at(hook, "id").text))].join(",");
    const command = `${skipped && `SKIP=${quoted(skipped)} `}pre-commit run --all-files`;
    return { checks: [{ command, kind: "lint", confidence: 0.55, source: { file, line: kept.line } }] };
  },
};
