import type { Detector, Task } from "proofloop/sdk";

interface Target {
  file: string;
  line: number;
  needs: string[];
  recipe: string[];
}

/** The file's lines with their numbers, where one that ends in a backslash goes on in the next. */
function logicalLines(text: string): [number, string][] {
  const lines: [number, string][] = [];
  let open: [number, string] | undefined;
  for (const [index, line] of text.split("\n").entries()) {
    const current = open ?? [index + 1, ""];
    if (!open) lines.push(current);
    current[1] += line.replace(/\\$/, " ");
    open = line.endsWith("\\") ? current : undefined;
  }
  return lines;
}

function readInto(file: string, text: string, targets: Map<string, Target>, variables: Map<string, string>): void {
  let current: Target[] = [];
  for (const [line, content] of logicalLines(text)) {
    if (content.startsWith("\t")) {
      for (const { recipe } of current) recipe.push(content.replace(/^[\s@+-]+/, ""));
      continue;
    }
    const [, variable, value = ""] = /^(?:export )?(\w+)\s*[:?]*=(.*)/.exec(content) ?? [];
    if (variable && !variables.has(variable)) variables.set(variable, value.trim());
    const [, names, rest = ""] = (!variable && /^([^\s#:=][^#:=]*)::?([^#]*)/.exec(content)) || [];
    if (!names) continue;
    const [needs = "", ...inline] = rest.split(";");
    if (needs.includes("=")) continue;
    current = asShell(names, variables)
      .trim()
      .split(/\s+/)
      .slice(0, 50)
      .map((name) => {
        const target = targets.get(name) ?? { file, line, needs: [], recipe: [] };
        targets.set(name, target);
        target.needs.push(
          ...needs
            .split(/[\s|]+/)
            .filter(Boolean)
            .slice(0, 200),
        );
        target.recipe.push(inline.join(";").replace(/^[\s@]+/, ""));
        return target;
      });
  }
}

/** Variables are filled in a few levels deep. What is left stays unknown, as a shell variable. */
function asShell(text: string, variables: Map<string, string>): string {
  let shell = text;
  for (let level = 0; level < 3 && shell.length < 5000; level++) {
    shell = shell.replace(/\$[({](\w+)[)}]/g, (_, name: string) => variables.get(name)?.slice(0, 500) ?? `\${${name}}`);
  }
  return shell.replaceAll("$$", "$").replace(/^@/, "");
}

export const make: Detector = {
  name: "make",
  files: ["{GNUmakefile,makefile,Makefile}"],
  async detect(project) {
    const [main = ""] = project.matches;
    const included = [...(await project.text(main)).matchAll(/^-?include +([\w./*-]+)$/gm)].map(
      ([, path = ""]) => path,
    );
    const targets = new Map<string, Target>();
    const variables = new Map([["MAKE", "make"]]);
    for (const file of [main, ...(await project.glob(...included.slice(0, 20))).filter((path) => !/env/.test(path))]) {
      await project.read(file, (text) => readInto(file, text, targets, variables));
    }
    const named = [...targets].filter(([name]) => /^\w[\w-]*$/.test(name));
    const tasks = named.map(([name, { file, line, needs, recipe }], index): Task => {
      const wanted = needs.flatMap((need) => asShell(need, variables).split(/\s+/));
      const calls = wanted.map((need) => (targets.has(need) || !recipe.some(Boolean) ? `make ${need}` : ""));
      // A rule that links a program only builds it, though the program be called a test.
      const steps = recipe.some((step) => step.includes("-o $@")) ? ["cc"] : recipe;
      return {
        name,
        command: `make ${name}`,
        aliases: index === 0 ? ["make"] : [],
        runs: [...calls, ...steps]
          .map((step) => asShell(step, variables))
          .map((step) => (/\bcd /.test(step) ? `(${step}\n)` : step))
          .join("\n"),
        source: { file, line },
      };
    });
    return { checks: [], tasks };
  },
};
