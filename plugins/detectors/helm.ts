import type { DetectedCheck, Detector } from "proofloop/sdk";
import { folderOf, quoted } from "./support/words.ts";

export const helm: Detector = {
  name: "helm",
  files: ["{,*/,charts/*/,helm/*/}Chart.yaml"],
  async detect(project) {
    const checks: DetectedCheck[] = [];
    const tested = await project.glob("{,*/,charts/*/,helm/*/}tests/*_test.yaml");
    const add = (tool: string, kind: DetectedCheck["kind"], files: string[]): void => {
      const [file] = files;
      const charts = files.slice(0, 20).map((each) => quoted(folderOf(each)));
      if (file)
        checks.push({ command: `${tool} ${charts.join(" ")}`, kind, confidence: 0.5, source: { file, line: 1 } });
    };
    const hasTests = (chart: string): boolean =>
      tested.some((file) => file.startsWith(chart.replace(/Chart\.yaml$/, "tests/")));
    add("helm unittest", "test", project.matches.filter(hasTests));
    add("helm lint", "lint", project.matches);
    return { checks };
  },
};
