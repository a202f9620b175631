// Writes the published copy of what `proofloop schema` prints.
import { writeFileSync } from "node:fs";
import { contractJsonSchema } from "../src/contract/json-schema.ts";

writeFileSync("docs/contract.schema.json", `${JSON.stringify(contractJsonSchema(), null, 2)}\n`);
