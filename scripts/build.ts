// Compiles dist/proofloop. Arguments are passed on to `bun build`.
import { compile } from "./compile.ts";

compile("dist/proofloop", process.argv.slice(2));
console.log("Built dist/proofloop");
