// A column chart. Its widths are percentages, so that it fits any screen while its text keeps its size.
import { type Html, html } from "../../markup.ts";

export interface Column {
  name: string;
  /** Stacked from the bottom. */
  parts: { value: number; series: "first" | "second" | "fail" }[];
  /** Some or all of its value is not known. */
  unknown: boolean;
  /** Its value in words. */
  words: string;
}

const [TOP, BASE, HEIGHT] = [24, 150, 172];
const NAMES_SHOWN = 10;
const VALUES_SHOWN = 12;

const heightOf = ({ parts }: Column): number => parts.reduce((sum, { value }) => sum + value, 0);

/** `description` stands in for the picture, and `format` puts a height into a few characters. */
export function columnChart(description: string, columns: Column[], format: (value: number) => string): Html {
  const most = Math.max(...columns.map(heightOf));
  const slot = 100 / columns.length;
  const width = Math.min(slot * 0.7, 12);
  const every = Math.ceil(columns.length / (columns.some(({ name }) => name.length > 3) && slot < 8 ? 6 : NAMES_SHOWN));
  const widest = Math.max(...columns.map((column) => format(heightOf(column)).length));
  const allValues = columns.length * Math.max(widest, 3) <= VALUES_SHOWN * 3;
  const tallest = columns.findIndex((column) => heightOf(column) === most);
  const scaled = (value: number): number => (most > 0 ? (value / most) * (BASE - TOP) : 0);

  const draw = (column: Column, index: number): Html => {
    const middle = slot * (index + 0.5);
    const [x, left] = [middle.toFixed(2), (middle - width / 2).toFixed(2)];
    const anchor = slot > 8 ? "middle" : middle < 6 ? "start" : middle > 94 ? "end" : "middle";
    let top = BASE;
    const bars = column.parts
      .filter(({ value }) => value > 0)
      .map(({ value, series }) => {
        const height = Math.max(1.5, scaled(value));
        top -= height;
        return html`<rect class="${series}" x="${left}%" y="${top.toFixed(1)}" width="${width.toFixed(2)}%" height="${height.toFixed(1)}"/>`;
      });
    const known = (allValues || index === tallest) && !(column.unknown && bars.length === 0);
    const above = known ? `${column.unknown ? "≥" : ""}${format(heightOf(column))}` : column.unknown && "?";
    return html`<g><title>${column.words}</title>${bars}
${above && html`<text class="amount" x="${x}%" y="${(top - 6).toFixed(1)}" text-anchor="${anchor}">${above}</text>`}
${index % every === 0 && html`<text x="${x}%" y="${HEIGHT - 4}" text-anchor="${anchor}">${column.name}</text>`}</g>`;
  };
  return html`<svg class="chart" role="img" aria-label="${description}" width="100%" height="${HEIGHT}">
${columns.map(draw)}<line x1="0" x2="100%" y1="${BASE + 0.5}" y2="${BASE + 0.5}"/></svg>`;
}
