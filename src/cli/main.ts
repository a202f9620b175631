import { codeOf, messageOf, Refusal } from "../system/errors.ts";
import { lackOfSystem } from "../system/lacks.ts";
import { VERSION } from "../system/runtime.ts";
import { forContract } from "../views/named-contract.ts";
import { CONTRACT_FLAG } from "./command.ts";
import { everyCommand, familyPage, overview } from "./help.ts";
import { print, warn } from "./output.ts";
import { familyOf, parseCommandLine } from "./parse.ts";
import { COMMANDS } from "./table.ts";

const REMEDIES: Record<string, string> = {
  ENOSPC: "Free some disk space.",
  EDQUOT: "Free some disk space.",
  EROFS: "Make that folder writable.",
  EACCES: "Make that file readable and writable for this user.",
};

const isHelp = (word: string | undefined): boolean => word === "--help" || word === "-h";

/** The answer to a command line that asks about the program and names no command. */
function aboutText([first, second]: string[]): string | undefined {
  if ([first, second].some(isHelp) && (first === "all" || [first, second].includes("--all"))) return everyCommand();
  if (first === undefined || isHelp(first)) return overview();
  if (first === "--version" || first === "-v") return VERSION;
  const family = isHelp(second) && !COMMANDS.some(({ name }) => name === first) ? familyOf(first) : [];
  return family[0] && familyPage(first, family);
}

async function dispatch(argv: string[]): Promise<number | undefined> {
  const about = aboutText(argv);
  if (about) return print(about);
  const { command, input, showHelp } = await parseCommandLine(argv);
  if (showHelp) {
    showHelp();
    return 0;
  }
  if (command.operatorOnly && process.env.PROOFLOOP_ROLE) {
    const next = 'An agent that needs a decision ends its reply with {"blocked": "the question"}.';
    throw new Refusal(
      `This command is the operator's, and PROOFLOOP_ROLE says that this is the ${process.env.PROOFLOOP_ROLE}.`,
      next,
    );
  }
  if (command.flags.contract === CONTRACT_FLAG && command.loop !== "own")
    input.flags.contract ??= (await import("./choose-loop.ts")).chooseLoop(command.loop === "scripted");
  try {
    return await command.run(input);
  } catch (error) {
    const { contract } = input.flags;
    if (error instanceof Refusal && typeof contract === "string") error.message = forContract(error.message, contract);
    throw error;
  }
}

/** Runs one command line and returns its exit code. */
export async function main(argv: string[]): Promise<number> {
  // A reader that has gone away, as `head` does, must not end a run.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  try {
    return (await dispatch(argv[0] === "help" ? [...argv.slice(1), "--help"] : argv)) ?? 0;
  } catch (error) {
    const isFault = error instanceof TypeError && codeOf(error) === undefined;
    warn(`proofloop: ${isFault ? error.stack : messageOf(error)}`);
    const lack = error instanceof Refusal ? undefined : lackOfSystem(error);
    if (lack) warn(lack);
    const remedy = REMEDIES[codeOf(error) ?? ""];
    if (remedy) warn(`${remedy} What the ledger holds is safe, and the next run carries on from there.`);
    return error instanceof Refusal ? error.exitCode : 2;
  }
}
