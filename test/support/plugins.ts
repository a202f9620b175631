/** A plugin's source. `members` is the text of its detectors, agents or rubrics, and `before` stands above them. */
export const plugin = (name, members, before = "") => `import { definePlugin } from "proofloop/sdk";
${before}
export default definePlugin({ name: "${name}", version: "1.2.3", apiVersion: 1, ${members} });
`;

export const detector = (name, body) => `{ name: "${name}", files: ["ACME"], async detect(project) { ${body} } }`;

export const finds = (command) =>
  `return { checks: [{ command: ${command}, kind: "test", source: { file: "ACME" } }] };`;

export const commandsIn = ({ json }) => json.checks.map(({ command }) => command);

/** Ways to fail, each with what the user is told. */
export const FAULTS = [
  ["throws", 'throw new Error("no luck");', "no luck"],
  ["throws later", 'setTimeout(() => { throw new Error("late"); }); return new Promise(() => {});', "late"],
  ["exits", "process.exit(0);", "exited with code 0"],
  ["never answers", "return new Promise(() => {});", "no answer within"],
  ["spins", "for (;;) {}", "no answer within"],
  ["returns nonsense", 'return { checks: [{ command: 5 }], verdict: "pass" };', /is invalid/],
  ["returns a cycle", "const all = []; all.push(all); return all;", /cycl|circular/i],
];
