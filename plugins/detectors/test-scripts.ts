import type { Detector, Task } from "proofloop/sdk";
import { python, pythonPrefix } from "./support/python.ts";

export const testScripts: Detector = {
  name: "test-scripts",
  files: [
    "{,script/,scripts/,bin/,hack/,tools/}{test,tests,runtests,run-tests,run_tests}{.sh,.bash}",
    "{script,scripts,bin}/test",
    "{runtests,run-tests,run_tests}",
    "{test,tests}/{run,runtests,run-tests,run_tests,run-all,test}{,.sh}",
    "{,tests/}{runtests,run_tests}.py",
  ],
  async detect(project) {
    const tasks: Task[] = [];
    for (const file of project.matches) {
      // A link may point into a submodule that is not there.
      if (!(await project.exists(file))) continue;
      const text = await project.text(file);
      const isPython = file.endsWith(".py");
      const isShell = /^#!.*\b(ba|z|da)?sh\b/.test(text.slice(0, 100)) || /\.(ba)?sh$/.test(file);
      if (!isPython && !isShell && !text.startsWith("#!")) continue;
      const direct = text.startsWith("#!") ? `./${file}` : `bash ${file}`;
      tasks.push({
        name: "test",
        command: isPython ? `${python(await pythonPrefix(project))} ${file}` : direct,
        aliases: [file, ...(isPython ? [`python ${file}`, `python3 ${file}`] : [])],
        ...(isShell && { runs: text }),
        // A project's own script has no convention, so it is called as the project calls it.
        ...(!isPython && { takes: /.+/ }),
        confidence: 0.55,
        source: { file, line: 1 },
      });
    }
    return { checks: [], tasks };
  },
};
