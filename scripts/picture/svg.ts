// A captured screen as an SVG with a background of its own, so that it reads alike on light and dark pages.
const [CELL, LINE, MARGIN] = [8, 17, 16];
const COLOURS: Record<string, string> = { 31: "#ff7b72", 32: "#56d364", 33: "#e3b341", 36: "#56d4dd" };
const [BACKGROUND, TEXT, DIM] = ["#161b22", "#e6edf3", "#9198a1"];
const TITLE =
  "proofloop run: one planned criterion has landed, a hidden test has caught a hard-coded answer, and the maker tries again";

interface Style {
  colour?: string;
  weight?: "bold" | "dim";
}

function styled(style: Style, code: string): Style {
  if (code === "1" || code === "2") return { ...style, weight: code === "1" ? "bold" : "dim" };
  if (code === "0") return {};
  return code.startsWith("3") ? { ...style, colour: COLOURS[code] } : style;
}

const escaped = (text: string): string => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** Each piece has its place and length, and bars and rules are shapes, so the picture does not depend on a font. */
function shapes(text: string, column: number, row: number, { colour, weight }: Style): string[] {
  const fill = colour ?? (weight === "dim" ? DIM : TEXT);
  return [...text.matchAll(/█+|░+|─+|[^ █░─]+(?: [^ █░─]+)*/g)].map(({ 0: piece, index }) => {
    const [x, y, width] = [MARGIN + (column + index) * CELL, MARGIN + row * LINE, piece.length * CELL];
    const rect = (top: number, height: number, paint: string): string =>
      `<rect x="${x}" y="${y + top}" width="${width}" height="${height}" fill="${paint}"/>`;
    if (piece[0] === "─") return rect(8, 1, fill);
    if (piece[0] === "█" || piece[0] === "░") return rect(3, 11, piece[0] === "█" ? fill : "#30363d");
    const look = `${fill === TEXT ? "" : ` fill="${fill}"`}${weight === "bold" ? ' font-weight="bold"' : ""}`;
    return `<text x="${x}" y="${y + 13}" textLength="${width}"${look}>${escaped(piece)}</text>`;
  });
}

/** `screen` has no escape codes but those for colours, and no wide characters. */
export function svgOf(screen: string, columns: number): string {
  let style: Style = {};
  const rows = screen
    .trimEnd()
    .split("\n")
    .map((line, row) => {
      let column = 0;
      const pieces = line.split("\x1b[").flatMap((part, index) => {
        const end = index === 0 ? -1 : part.indexOf("m");
        if (index > 0) style = part.slice(0, end).split(";").reduce(styled, style);
        const text = part.slice(end + 1);
        column += text.length;
        return shapes(text, column - text.length, row, style);
      });
      return pieces.join("");
    });
  const [width, height] = [columns * CELL + 2 * MARGIN, (rows.findLastIndex(Boolean) + 1) * LINE + 2 * MARGIN];
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">
<title>${TITLE}</title>
<rect x=".5" y=".5" width="${width - 1}" height="${height - 1}" rx="8" fill="${BACKGROUND}" stroke="#3d444d"/>
<g fill="${TEXT}" font-family="ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace" font-size="13.3">
${rows.filter(Boolean).join("\n")}
</g>
</svg>
`;
}
