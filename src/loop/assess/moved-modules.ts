// When a module moves, the pinned tests follow it. They then load the same code as before, so nothing can stand in for it.

import { type Edit, kindIn, type Layout } from "../../guard/edits.ts";
import { namedBy, type Redirect, redirectsIn, staysInPackage } from "../../guard/moved-imports.ts";
import type { Git } from "../../system/git.ts";
import type { Candidate } from "../proving/candidate.ts";

/** Low, since a small file may be mended as it moves. */
const SIMILARITY = "-C20%";
const COMMITS_SEARCHED = 200;

/** The files that have gone between two trees, each with all that was made from it. */
function movesBetween(git: Git, from: string, to: string): Map<string, string[]> {
  const fields = git.fields(["diff-tree", "-z", "-r", "--name-status", SIMILARITY, "--diff-filter=CR", from, to]);
  const moves = new Map<string, string[]>();
  for (let at = 0; at < fields.length; at += 3) {
    const [, source = "", target = ""] = fields.slice(at, at + 3);
    moves.set(source, [...(moves.get(source) ?? []), target]);
  }
  return moves;
}

/** Where the file that `isOld` knows went: in this campaign's work, or else in the last commit that removed it. */
function destinations(
  { branch: { git }, trees, pin, tree, origin }: Candidate,
  isOld: (path: string) => boolean,
  layout: Layout,
): string[] {
  const isSource = (path: string): boolean => (kindIn(layout, path) ?? "inline") === "inline";
  const among = (moves: Map<string, string[]>): string[] =>
    [...moves].flatMap(([source, targets]) => (isOld(source) && [source, ...targets].every(isSource) ? targets : []));
  if (trees.changes(pin.tree, tree).some(({ path }) => isOld(path))) return among(movesBetween(git, pin.tree, tree));
  const log = ["log", `-n${COMMITS_SEARCHED}`, "--no-renames", "--diff-filter=D", "--name-only", "--format=%x00%H"];
  const commits = git.run([...log, "--no-show-signature", origin, "--"]).split("\0");
  const [commit] = commits.map((entry) => entry.split("\n")).find((lines) => lines.slice(1).some(isOld)) ?? [];
  return commit ? among(movesBetween(git, `${commit}^`, commit)) : [];
}

/** The edits, with `followed` set on the tests whose imports follow a move, and remarks that say so. */
export function followMoves(candidate: Candidate, edits: Edit[], layout: Layout): { edits: Edit[]; remarks: string[] } {
  const remarks: string[] = [];
  const answers = new Map<string, boolean>();
  let files: string[] | undefined;
  const follows = (test: string, { from, to }: Redirect): boolean => {
    files ??= candidate.trees.paths(candidate.tree);
    const isOld = namedBy(from, test, layout.prefix);
    const [target, ...rivals] = files.filter(namedBy(to, test, layout.prefix));
    if (!target || rivals.length > 0 || files.some(isOld)) return false;
    const key = [test.replace(/[^/]*(?=\.\w+$)/, ""), from, to].join("\n");
    if (!answers.has(key)) answers.set(key, destinations(candidate, isOld, layout).join("\n") === target);
    return answers.get(key) === true;
  };
  const followed = edits.map((edit) => {
    const { path, kind, status, before, after } = edit;
    if (kind !== "test" || status !== "modified") return edit;
    const redirects = redirectsIn(before, after).filter(
      (redirect) => staysInPackage(path, redirect) && follows(path, redirect),
    );
    if (redirects.length === 0) return edit;
    remarks.push(
      ...redirects.map(({ from, to }) => `${path} now loads ${to} in place of ${from}, which was moved there.`),
    );
    const lines = before.split("\n").map((text) => redirects.find(({ line }) => line === text)?.edited ?? text);
    return { ...edit, before: lines.join("\n"), followed: true };
  });
  return { edits: followed, remarks };
}
