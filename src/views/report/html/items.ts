// What became of each criterion, at a glance.
import { headline } from "../../../contract/headline.ts";
import { itemRows, restWords } from "../../item-words.ts";
import { foremost, type Item } from "../../items.ts";
import { type Html, html } from "../../markup.ts";
import { STATUSES } from "../labels.ts";
import { badge, type Content, prose } from "./parts.ts";

const ITEMS_SHOWN = 50;

function item(one: Item): Html {
  const facts = itemRows(one).map(
    ({ label, text }) => html`<dt>${label}</dt><dd${label === "next" && html` class="next"`}>${prose(text)}</dd>`,
  );
  return html`<li><header><p><b>${prose(headline(one.claim))}</b> <span class="soft">${one.id}</span></p>
${badge(STATUSES[one.status])}</header>${facts.length > 0 && html`<dl>${facts}</dl>`}</li>`;
}

export function itemList(items: Item[]): Content {
  const { shown, rest } = foremost(items, ITEMS_SHOWN);
  return [
    shown.length > 0 && html`<ul class="items" aria-label="Items">${shown.map(item)}</ul>`,
    rest.length > 0 && html`<p class="omitted">${prose(restWords(rest))}</p>`,
  ];
}
