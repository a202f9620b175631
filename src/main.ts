import { main } from "./cli/main.ts";

const code: number = await main(process.argv.slice(2));
// Output to a pipe may still be on its way, and a plugin's stray timer must not keep the process alive.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
process.exit(code);
