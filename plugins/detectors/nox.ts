import type { Detector, Task } from "proofloop/sdk";
import { prefixFor } from "./support/python.ts";
import { quoted } from "./support/words.ts";

export const nox: Detector = {
  name: "nox",
  files: ["noxfile.py"],
  async detect(project) {
    const tasks: Task[] = [];
    const prefix = await prefixFor("nox", project);
    let session: { name?: string } | undefined;
    for (const [index, text] of (await project.text("noxfile.py")).split("\n").entries()) {
      if (/^@(\w+\.)?session\b/.test(text)) session = {};
      if (!session) continue;
      session.name ??= /\bname=["']([\w-]+)/.exec(text)?.[1] ?? /^def (\w+)/.exec(text)?.[1];
      const { name } = session;
      if (!name || !text.startsWith("def ")) continue;
      session = undefined;
      tasks.push({
        name,
        command: `${prefix}nox -s ${quoted(name)}`,
        ...(prefix && { aliases: [`nox -s ${quoted(name)}`] }),
        source: { file: "noxfile.py", line: index + 1 },
        ...(/^tests?$/.test(name) && { confidence: 0.6 }),
      });
    }
    return { checks: [], tasks };
  },
};
