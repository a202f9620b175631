import { extname } from "node:path";
import { findContract } from "../../contract/find.ts";
import { loopsAround } from "../../contract/loops.ts";
import { codeOf, messageOf, Refusal } from "../../system/errors.ts";
import { didYouMean } from "../../system/suggest.ts";
import { htmlReport } from "../../views/report/html/page.ts";
import { markdownReport } from "../../views/report/markdown.ts";
import type { Report } from "../../views/report/model.ts";
import { CONTRACT_FLAG, type Command, defineCommand } from "../command.ts";
import { locateLoop } from "../locate.ts";
import { flushed, print, printJson } from "../output.ts";
import { readReport, saveReport } from "../report-file.ts";
import { writeOut } from "../report-out.ts";
import { countFlag } from "../values.ts";

const WRITERS = {
  html: htmlReport,
  markdown: markdownReport,
  json: (report: Report): string => `${JSON.stringify(report)}\n`,
};

type Format = keyof typeof WRITERS;

const formatNamed = (word: string): Format | undefined =>
  (Object.keys(WRITERS) as Format[]).find((format) => format === word.toLowerCase().replace(/^md$/, "markdown"));

function formatOf({ format, json, out = "" }: { format?: string; json?: boolean; out?: string }): Format {
  if (format === undefined) return json ? "json" : (formatNamed(extname(out).slice(1)) ?? "html");
  const named = formatNamed(format);
  if (!named)
    throw new Refusal(
      `--format must be html, markdown or json, not "${format}". ${didYouMean(format, Object.keys(WRITERS))}`.trim(),
    );
  if (json && named !== "json") throw new Refusal(`--json and --format ${named} disagree.`, "Give one of them.");
  return named;
}

/** The report is all that this command is for, so output that was lost fails it. A reader may leave early, though. */
async function delivered(): Promise<undefined> {
  const lost = (await flushed()).find((error) => error && codeOf(error) !== "EPIPE");
  if (lost)
    throw new Refusal(`Could not print the report: ${messageOf(lost)}`, "Give --out a file that you may write.");
}

export const command: Command = defineCommand({
  flags: {
    format: {
      type: String,
      placeholder: "<name>",
      values: () => Object.keys(WRITERS),
      description: "html (default), markdown or json",
    },
    out: {
      type: String,
      placeholder: "<file>",
      description: "Where to write it, or - for stdout (default: HTML under .proofloop, the others to stdout)",
    },
    campaign: { type: String, placeholder: "<number>", description: "An earlier campaign, counted from 1" },
    contract: CONTRACT_FLAG,
    json: { type: Boolean, description: "The same as --format json" },
  },
  examples: ["proofloop report", "proofloop report --format markdown", "proofloop report --out ../night.html"],
  async run({ flags }) {
    const [format, campaign] = [formatOf(flags), countFlag("--campaign", flags.campaign)];
    const paths = await locateLoop(flags.contract);
    const contract = findContract(process.cwd(), flags.contract);
    const foundAnyway =
      contract === findContract(process.cwd(), undefined) && loopsAround(process.cwd())?.contracts.length === 1;
    const report = readReport(paths, { campaign, contract: foundAnyway ? undefined : flags.contract });
    if (flags.out && flags.out !== "-") {
      const file = writeOut(flags.out, WRITERS[format](report), paths, contract);
      return file === undefined ? 0 : print(file);
    }
    if (format !== "html" || flags.out) {
      if (format === "json") printJson(report);
      else print(WRITERS[format](report).trimEnd());
      return delivered();
    }
    if (!report.ledger) return print(`There is nothing to report: this loop has not run.\n${report.summary.next}`);
    return print(saveReport(paths, report, campaign === undefined ? undefined : `report-${campaign}.html`));
  },
});
