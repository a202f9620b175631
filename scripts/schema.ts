// Writes the published copy of what `proofloop schema` prints.
import { writeFileSync } from "node:fs";
import { contractJsonSchema } from "../src/contract/json-schema.ts";
import { jsonText } from "../src/system/json.ts";

writeFileSync("docs/contract.schema.json", jsonText(contractJsonSchema()));
