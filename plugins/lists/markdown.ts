// A Markdown plan. An item is a box, or a story or task with all of its boxes, or a numbered phase that has none.

import type { ListReader, Mark, WorkItem } from "proofloop/sdk";
import type { Block, Box, Section } from "./markdown/outline.ts";
import { DONE, joined, outlineOf, trailOf, within, withoutDone } from "./markdown/outline.ts";
import type { Numbered } from "./markdown/wording.ts";
import {
  isTaggedAside,
  nameOf,
  namesConditions,
  namesNeeded,
  numberOf,
  priorityIn,
  saysDone,
  setsAside,
} from "./markdown/wording.ts";
import { lineAt } from "./support/json.ts";
import { stateOf } from "./support/status.ts";

interface Found extends WorkItem {
  key: string;
  /** What other items call it. */
  name?: string;
  /** Items of one series, such as numbered tasks, are done in their order. */
  series?: string;
  /** A condition on the whole plan, which can only hold once the rest is done. */
  closing?: boolean;
}

const SIZE_LIMIT = 1 << 20;
const INTRODUCTION_LIMIT = 1000;
const STATUS =
  /^([ \t*_-]*status[*_]*:[*_ ]*(?:[^\w\s]+ )?)((?:not|in|to|on)[ _-]?[a-z]+|[a-z]+)(?=[*_. ]*(?:$|[(,]))/im;

const boxesIn = (section: Section): Box[] =>
  within(section).flatMap(({ box, blocks }) => [box, ...blocks.map((block) => block.box)].flatMap((one) => one ?? []));

const isTitle = ({ depth, parent }: Section): boolean => !parent || (depth === 1 && parent.children.length === 1);

/** Why a section is not for the loop, by its heading or the sentence that opens it. */
function asideOf(section: Section): string | undefined {
  const aside = trailOf(section).find((one) => {
    const [first] = one.blocks;
    const opening = first && !first.owner && !first.isCode && first.under.length === 0 ? first.text : "";
    const isStatement = /^\W*(?:these|this|all|not for|for )|^\W*[\w -]{1,30}\W*$/i.test(opening);
    return !isTitle(one) && (setsAside(one.heading) || (isStatement && setsAside(opening)));
  });
  return aside && `under "${aside.heading}"`;
}

/** The same for a block, by its label, the list items above it, or its box. */
function ownAsideOf({ under, owner }: Block): string | undefined {
  const label = under.find((text) => isTaggedAside(text) || (text.length <= 60 && !/,/.test(text) && setsAside(text)));
  return label ? `under "${label}"` : owner && isTaggedAside(owner.title) ? "marked so in its own line" : undefined;
}

const numberAt = ({ heading, parent }: Section): Numbered | undefined => numberOf(heading, parent?.heading);

const isTaskOrStory = (section: Section): boolean => /task|story/.test(numberAt(section)?.kind ?? "");

/** Whether its boxes are the steps or the conditions of one piece of work. */
function isStory(section: Section): boolean {
  const boxes = boxesIn(section);
  if (boxes.length === 0 || namesConditions(section.heading)) return false;
  if (section.children.flatMap(within).some((one) => one.box ?? isTaskOrStory(one))) return false;
  if (section.box) return true;
  if (isTitle(section) || boxes.every(({ title }) => nameOf(title))) return false;
  if (isTaskOrStory(section)) return true;
  const holder = within(section).find(({ blocks }) => blocks.some(({ box }) => box));
  const label = holder === section ? section.blocks.find(({ box }) => box)?.under[0] : holder?.heading;
  return (holder === section || holder?.parent === section) && namesConditions(label ?? "");
}

/**
 * The numbered sections without boxes that are work. Where other numbered sections have boxes, only their peers are:
 * the rest describe the design.
 */
function phasesAmong(sections: Section[]): Set<Section> {
  const seriesOf = (section: Section): string => `${numberAt(section)?.kind} ${section.depth}`;
  const numbered = sections.filter((section) => !isTitle(section) && numberAt(section));
  const { boxed = [], bare = [] } = Object.groupBy(numbered, (one) => (boxesIn(one).length > 0 ? "boxed" : "bare"));
  const [peers, hasBoxes] = [
    new Set(boxed.map(seriesOf)),
    sections.some(({ blocks }) => blocks.some(({ box }) => box)),
  ];
  const { steps = [], larger = [] } = Object.groupBy(bare, (one) => (/^step/.test(seriesOf(one)) ? "steps" : "larger"));
  const work = peers.size > 0 ? bare.filter((one) => peers.has(seriesOf(one))) : larger;
  const chosen = work.length > 0 || hasBoxes ? work : steps;
  return new Set(chosen.filter((one) => !one.children.flatMap(within).some(isTaskOrStory)));
}

/** The prose that opens a section, unless it is long. */
function introductionOf({ blocks }: Section): string {
  const end = blocks.findIndex(({ box, under }) => box ?? under.length > 0);
  const opening = blocks.slice(0, end < 0 ? INTRODUCTION_LIMIT : end);
  return opening.reduce((sum, { text }) => sum + text.length, 0) > INTRODUCTION_LIMIT ? "" : joined(opening);
}

function contextOf(section: Section, introduction: string, under: string[] = []): string {
  const trail = [...trailOf(section).map(({ heading }) => heading), ...under];
  return [trail.length > 0 && `Under: ${trail.join(" > ")}`, introduction].filter(Boolean).join("\n");
}

const priorityAbove = (section: Section): number | undefined =>
  trailOf(section)
    .flatMap(({ heading }) => priorityIn(heading) ?? [])
    .at(-1);

/** Each box of a section as an item of its own. */
function boxItems(section: Section): Found[] {
  const owned = Map.groupBy(section.blocks, ({ owner }) => owner);
  const inner = Map.groupBy(section.blocks, ({ outer }) => outer);
  const [aside, priority, introduction] = [asideOf(section), priorityAbove(section), introductionOf(section)];
  const heading = section.parent ? `\n${"#".repeat(section.depth)} ${section.heading}\n\n` : "";
  return section.blocks.flatMap((block): Found[] => {
    if (!block.box) return [];
    const { title, key, done, mark } = block.box;
    const text = joined(owned.get(block.box)?.filter((one) => one !== block) ?? []);
    return [
      {
        key,
        title,
        text,
        context: contextOf(section, introduction, block.under),
        done,
        leftOut: aside ?? ownAsideOf(block),
        priority,
        // A box is done once the boxes beneath it are.
        needs: inner.get(block.box)?.flatMap((one) => (one.box && !ownAsideOf(one) ? one.box.key : [])),
        marks: [mark],
        entry: `${heading}- [ ] ${title}\n${text && `\n${text.replace(/^(?=.)/gm, "  ")}\n`}`,
        name: nameOf(title),
        closing: !isTitle(section) && namesConditions(section.heading),
      },
    ];
  });
}

/** A line such as "Status: pending", which is how a phase without boxes is marked. */
function statusOf({ blocks }: Section): { block: Block; word: string; mark: Mark } | undefined {
  const block = blocks.find(({ text, isCode }) => !isCode && STATUS.test(text));
  const found = block?.text.match(STATUS);
  if (!block || !found) return undefined;
  const { 1: lead = "", 2: word = "", index = 0 } = found;
  const [start, { done }] = [block.start + index + lead.length, stateOf(word)];
  const [complete, pending] = /^[A-Z]/.test(word) ? ["Complete", "Pending"] : ["complete", "pending"];
  return { block, word, mark: { start, end: start + word.length, done: done ? word : complete, open: pending } };
}

/** For a phase with neither boxes nor a status line. */
function headingMark({ end }: Section, source: string): Mark {
  return { start: source.endsWith(DONE, end) ? end - DONE.length : end, end, done: DONE, open: "" };
}

/** A section as one item, without its finished boxes. Then the boxes in it that are left out. */
function sectionItems(section: Section, source: string): Found[] {
  const [aside, status, number] = [asideOf(section), statusOf(section), numberAt(section)];
  const parts = within(section).filter((one) => aside ?? !asideOf(one));
  const kept = (one: Section): Block[] => one.blocks.filter((block) => !block.owner || !ownAsideOf(block));
  const boxes = [section.box, ...parts.flatMap(kept).map(({ box }) => box)].flatMap((box) => box ?? []);
  const text = joined(
    parts.flatMap((one) => [
      ...(one === section ? [] : [{ text: `${"#".repeat(one.depth)} ${one.heading}`, tight: false }]),
      ...kept(one)
        .filter(({ owner }) => !owner?.done)
        .map((block) => (block === status?.block ? { ...block, text: block.text.replace(STATUS, "") } : block)),
    ]),
  ).trim();
  const state = stateOf(status?.word);
  const last = parts.at(-1)?.blocks.at(-1);
  const item: Found = {
    key: section.key,
    title: withoutDone(section.heading),
    text,
    context: section.parent && contextOf(section.parent, introductionOf(section.parent)),
    done:
      section.box?.done ??
      (boxes.length > 0
        ? boxes.every(({ done }) => done)
        : state.done || trailOf(section).some(({ heading }) => saysDone(heading))),
    leftOut: aside ?? state.leftOut,
    priority: priorityIn(text.match(/^\W*priority\W.*/im)?.[0] ?? "") ?? priorityAbove(section),
    needsPlan: boxes.length === 0,
    marks: boxes.length > 0 ? boxes.map(({ mark }) => mark) : [status?.mark ?? headingMark(section, source)],
    entry: last && `\n${source.slice(section.start, last.start + last.text.length)}\n`,
    name: number?.name,
    series: number?.kind === "story" ? undefined : number?.kind,
  };
  const skipped = aside ? [] : within(section).flatMap(boxItems);
  return [item, ...skipped.flatMap((one) => (one.leftOut ? { ...one, done: one.done || item.done } : []))];
}

/** Turns names, series and priorities into the order of the work. */
function ordered(found: Found[]): WorkItem[] {
  const work = found.filter(({ done, leftOut, closing }) => !done && !leftOut && !closing);
  // Where only some have a priority, as stories after a set-up phase do, the file's order is the author's.
  const isRanked = work.every(({ priority }) => priority !== undefined);
  // Each phase may number its tasks anew, so a name means the latest item that has it, or else the first.
  const places = new Map(found.map(({ name }, at) => [name, at] as const).reverse());
  const named = found.map(({ name, title, text = "" }, at) => {
    places.set(name, at);
    return namesNeeded(title, text).flatMap((other) => places.get(other) ?? []);
  });
  const isInTurn = !isRanked && named.every((needs, at) => needs.every((need) => need <= at));
  const latest = new Map<string | undefined, string>();
  return found.map(({ name: _, series, closing, ...item }, at) => {
    const stated = named[at]?.flatMap((place) => found[place]?.key ?? []) ?? [];
    const before = series && isInTurn && stated.length === 0 ? latest.get(series) : undefined;
    if (!item.leftOut) latest.set(series, item.key);
    const priority = closing ? undefined : isRanked ? item.priority : 0;
    return { ...item, priority, needs: [...(item.needs ?? []), ...(before ? [before] : stated)] };
  });
}

function requireReadable(text: string, sections: Section[]): void {
  const CRAMPED = /^[ \t]*[-*+]\[ ?\].*/m;
  const block = sections.flatMap(({ blocks }) => blocks).find((one) => !one.isCode && CRAMPED.test(one.text));
  const line = block && lineAt(text, block.start + block.text.search(CRAMPED));
  if (line) throw new Error(`line ${line} is no box. Put a space before its [`);
}

export const markdown: ListReader = {
  name: "markdown",
  files: ["*"],
  read({ text }) {
    if (text.length > SIZE_LIMIT) throw new Error("it is longer than the 1 MB that Markdown may have");
    const sections = outlineOf(text);
    requireReadable(text, sections);
    const phases = phasesAmong(sections);
    const itemsOf = (section: Section): Found[] =>
      phases.has(section) || isStory(section)
        ? sectionItems(section, text)
        : [...boxItems(section), ...section.children.flatMap(itemsOf)];
    const found = sections.slice(0, 1).flatMap(itemsOf);
    return found.length > 0 ? ordered(found) : undefined;
  },
};
