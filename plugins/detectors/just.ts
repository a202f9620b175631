import type { Detector, Task } from "proofloop/sdk";

const RECIPE = /^@?([A-Za-z][\w-]*)((?: [^:]*)?):(?!=)([^#]*)/;

export const just: Detector = {
  name: "just",
  files: ["{justfile,Justfile,.justfile,JUSTFILE}"],
  async detect(project) {
    const [file = ""] = project.matches;
    const tasks: Task[] = [];
    let current: Task | undefined;
    for (const [index, line] of (await project.text(file)).split("\n").entries()) {
      if (/^(\s|$)/.test(line)) {
        if (current) current.runs += `\n${line.replace(/^[\s@-]+/, "").replace(/\{\{[^{}]*\}\}/g, "$ARGUMENT")}`;
        continue;
      }
      const [, name, parameters = "", needs = ""] = RECIPE.exec(line.replace(/"[^"]*"|'[^']*'/g, "_")) ?? [];
      // A recipe that must be given arguments cannot be run by its name alone.
      const complete = parameters.split(" ").every((parameter) => /^(\*|$)|=/.test(parameter));
      current = undefined;
      if (!name || !complete) continue;
      const runs = (needs.match(/[A-Za-z][\w-]*/g) ?? []).map((need) => `just ${need}`).join("\n");
      current = { name, command: `just ${name}`, runs, source: { file, line: index + 1 } };
      tasks.push(current);
    }
    return { checks: [], tasks };
  },
};
