import type { DetectedCheck, Detector } from "proofloop/sdk";
import { citeAny } from "./support/cite.ts";

const TEST_TASK =
  /(Rake|Minitest)::TestTask\.(new|create)(\(:test\b|\("test"|\('test'| :test\b| do| #| \{|$)|^ *task[ (]+[:"']?test\b/m;

export const ruby: Detector = {
  name: "ruby",
  files: ["{Rakefile,rakefile,Rakefile.rb,Gemfile,.rspec,*.gemspec}"],
  async detect(project) {
    const exec = (await project.exists("Gemfile")) ? "bundle exec " : "";
    const checks: DetectedCheck[] = [];
    const add = (command: string, kind: DetectedCheck["kind"], confidence: number, file?: string, line = 1): void => {
      if (file) checks.push({ command, kind, confidence, source: { file, line } });
    };
    const task = await citeAny(project, await project.glob("{Rakefile,rakefile,Rakefile.rb}"), TEST_TASK);
    add(`${exec}rake test`, "test", 0.7, task?.file, task?.line);
    const spec = await project.first("spec/**/*_spec.rb");
    const rspec = await citeAny(project, project.matches, /rspec/i);
    if (spec && (rspec || (await project.exists(".rspec"))))
      add(`${exec}rspec`, "test", 0.72, rspec?.file ?? ".rspec", rspec?.line);
    if (await project.first("test/**/*_test.rb")) add("bin/rails test", "test", 0.72, await project.first("bin/rails"));
    add(`${exec}rubocop`, "lint", 0.5, await project.first(".rubocop.yml"));
    return { checks };
  },
};
