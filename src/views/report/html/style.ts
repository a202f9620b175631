import { SERIES_STYLE } from "./series.ts";

const DARK = `--page:#111418;--card:#191d23;--sunk:#22272f;--rule:#303741;--ink:#e7eaee;--soft:#a3adba;
--good:#63d08f;--good-wash:#14301f;--bad:#ff958c;--bad-wash:#3b1b1b;--warn:#e9bb55;--warn-wash:#33290f;
--ask:#8fb8ff;--ask-wash:#17263f;--first:#4f86e8;--second:#c4d8fb;--fail:#e8736a`;

export const STYLE: string = `
:root{--page:#f7f7f5;--card:#fff;--sunk:#f0f1f1;--rule:#dfe1e3;--ink:#1a1e24;--soft:#565f6b;
--good:#136c38;--good-wash:#e2f4e8;--bad:#b0251c;--bad-wash:#fdeae8;--warn:#7d5200;--warn-wash:#fcf2d7;
--ask:#1b54b8;--ask-wash:#e8effd;--first:#5b8fe8;--second:#173a7a;--fail:#cf4a40;
--mono:ui-monospace,"SF Mono",Menlo,Consolas,"DejaVu Sans Mono",monospace}
@media screen and (prefers-color-scheme:dark){:root{${DARK}}}
.good{--tone:var(--good);--wash:var(--good-wash)}
.bad,.fatal,.major{--tone:var(--bad);--wash:var(--bad-wash)}
.warn{--tone:var(--warn);--wash:var(--warn-wash)}
.ask{--tone:var(--ask);--wash:var(--ask-wash)}
.plain,.minor{--tone:var(--soft);--wash:var(--sunk)}

*{box-sizing:border-box;min-width:0}
html{background:var(--page);-webkit-text-size-adjust:100%}
body{max-width:62rem;margin:0 auto;padding:0 1.5rem 3rem;color:var(--ink);overflow-wrap:anywhere;
font:.9375rem/1.5 system-ui,-apple-system,"Segoe UI",Roboto,sans-serif}
h1,h2,h3,p,ul,ol,dl,dd,figure,pre,blockquote{margin:0;padding:0}
ul,ol{list-style:none}
b,h2,h3,th{font-weight:600}
h3{font-size:1em}
a{color:var(--ask);text-underline-offset:.2em}
:focus-visible{outline:2px solid var(--ask);outline-offset:-2px}
code,pre{font-family:var(--mono);font-size:.8125rem;font-weight:400}
code{padding:.1em .35em;border-radius:4px;background:var(--sunk);color:var(--ink)}
pre{white-space:pre-wrap;tab-size:4}
summary{cursor:pointer;list-style:none}
summary::-webkit-details-marker{display:none}
summary::before{content:"";display:inline-block;width:.3rem;height:.3rem;margin:0 .55rem .08rem 0;
border:solid var(--soft);border-width:0 1.5px 1.5px 0;transform:rotate(-45deg)}
[open]>summary::before{transform:translateY(-1px) rotate(45deg)}
.text{white-space:pre-line}
.soft,.lead{color:var(--soft)}
.stale{color:var(--warn);font-weight:600}
.omitted{margin:.5rem 0;color:var(--soft);font-size:.8125rem;font-style:italic}
.command,.next code{-webkit-user-select:all;user-select:all}
.card{padding:1rem 1.25rem;border:1px solid var(--rule);border-radius:10px;background:var(--card)}
.badge{flex:none;display:inline-block;padding:.1rem .65rem;border-radius:1rem;background:var(--wash);color:var(--tone);
font-size:.8125rem;font-weight:600;white-space:nowrap}
.sign{color:var(--tone);font-weight:700;text-align:center}

.masthead{display:flex;flex-wrap:wrap;justify-content:space-between;gap:.25rem 2rem;padding:1.1rem 0;
border-bottom:1px solid var(--rule);color:var(--soft);font-size:.8125rem}
.masthead b{color:var(--ink)}
nav{display:flex;flex-wrap:wrap;gap:0 1.25rem}
nav a{color:inherit}
section{margin-top:3rem}
section>h2{margin-bottom:.9rem;font-size:1.25rem;letter-spacing:-.01em;scroll-margin-top:1rem}
.lead{margin:-.5rem 0 .9rem}
footer{margin-top:3rem;padding-top:1rem;border-top:1px solid var(--rule);color:var(--soft);font-size:.8125rem}

.opening{margin-top:2rem}
h1{margin:.6rem 0 0;font-size:clamp(1.4rem,1rem + 1.8vw,1.9rem);line-height:1.2;letter-spacing:-.02em}
.detail{margin-top:.5rem;color:var(--soft);font-size:1rem}
.lines{display:grid;gap:.4rem;margin-top:1.1rem}
.line{display:grid;grid-template-columns:3.75rem 1fr}
.line>b{color:var(--soft)}
.question{margin-top:1.25rem;padding:1rem 1.25rem;border:1px solid var(--ask);border-radius:10px;background:var(--ask-wash)}
.question h2{color:var(--ask);font-size:.8125rem;font-weight:400}
.asked{margin:.2rem 0 .6rem;font-size:1.0625rem;font-weight:600}
.replies li{display:flex;flex-wrap:wrap;justify-content:space-between;align-items:baseline;gap:.2rem 1rem;padding:.25rem 0}
.replies .command{padding:.2rem .6rem;border:1px solid var(--rule);background:var(--card)}
.figures{display:grid;grid-template-columns:repeat(4,1fr);gap:1px;margin-top:1.25rem;overflow:hidden;
border:1px solid var(--rule);border-radius:10px;background:var(--rule)}
.figures>div{padding:1rem 1.25rem;background:var(--card)}
.figures dt,.note{color:var(--soft);font-size:.8125rem}
.value{margin-bottom:.3rem;font-size:1.6rem;font-weight:600;line-height:1.3;letter-spacing:-.02em}
.value small{display:inline-block;color:var(--soft);font-size:.8125rem;font-weight:400;letter-spacing:0;white-space:pre}
.meter{display:block;width:100%;height:4px;margin-bottom:.5rem;border-radius:2px;background:var(--rule);fill:var(--first)}

.items{margin-top:1.25rem;border:1px solid var(--rule);border-radius:10px;background:var(--card)}
.items>li{padding:.75rem 1.25rem;break-inside:avoid}
.items>li+li{border-top:1px solid var(--rule)}
.items header{display:flex;justify-content:space-between;align-items:flex-start;gap:1rem}
.items dl{display:grid;grid-template-columns:7.5rem 1fr;gap:.2rem .5rem;margin-top:.35rem;font-size:.875rem}
.items dt{color:var(--soft)}
.items dt::first-letter{text-transform:uppercase}

.criterion,.remarks{margin-bottom:.75rem}
.criterion header{display:flex;justify-content:space-between;align-items:flex-start;gap:1rem}
.criterion header p{font-size:.8125rem}
.criterion .steps{margin-top:.75rem;padding-top:.75rem;border-top:1px solid var(--rule)}
.remarks{padding:1rem 1.25rem;border-radius:10px;background:var(--warn-wash)}
.remarks h3{color:var(--warn);scroll-margin-top:2rem}
.remarks li{margin:.3rem 0 0 1.1rem;list-style:disc}
.steps{display:grid;gap:.5rem;font-size:.875rem}
.steps>li{display:grid;grid-template-columns:1rem 5.25rem 1fr;gap:0 .5rem}
.steps>li>b::first-letter{text-transform:uppercase}
.steps p+p{margin-top:.15rem}
.reasoning li,blockquote{margin-top:.3rem;padding-left:.7rem;border-left:2px solid var(--rule)}
.kind{padding:0 .35rem;border-radius:4px;background:var(--wash);color:var(--tone);font-size:.75rem}
.output summary{width:fit-content;margin-top:.2rem;color:var(--soft);font-size:.8125rem}
.output pre{margin-top:.3rem;padding:.7rem .9rem;border-radius:6px;background:var(--sunk);font-size:.75rem}

.diff{overflow:hidden;border:1px solid var(--rule);border-radius:10px;background:var(--card)}
.file+.file{border-top:1px solid var(--rule)}
.file>summary,div.file>p{padding:.5rem 1rem;font-size:.8125rem}
div.file>p{padding-left:1.95rem}
.why{display:inline-block}
div.file code{margin-right:.5rem}
.file code{padding:0;background:none}
.counts{float:right;margin-left:1rem;font-family:var(--mono);font-size:.75rem;line-height:1.7}
.counts span{color:var(--tone)}
.file pre{clear:both;border-top:1px solid var(--rule);font-size:.75rem;line-height:1.6}
.file pre span{display:block;padding:0 1rem 0 calc(1rem + 2ch);text-indent:-2ch}
.added{background:var(--good-wash)}
.removed{background:var(--bad-wash)}
.hunk{background:var(--sunk);color:var(--soft)}
.file .omitted{padding:0 1rem}

.timeline{overflow:hidden;border:1px solid var(--rule);border-radius:10px;background:var(--card)}
.timeline>li+li{border-top:1px solid var(--rule)}
.chapter>summary{position:relative;display:grid;grid-template-columns:1fr auto;gap:.15rem 1rem;align-items:baseline;
padding:.75rem 1.25rem .75rem 2.5rem}
.chapter>summary::before{position:absolute;top:1.3rem;left:1.1rem}
.chapter>summary:hover{background:var(--page)}
.subject{margin:0 .35rem;color:var(--soft)}
.when{color:var(--soft);font-size:.8125rem;font-variant-numeric:tabular-nums}
.gist{grid-column:1/-1;color:var(--soft);font-size:.875rem}
.body{display:grid;gap:.9rem;padding:.25rem 1.25rem 1.25rem 2.5rem}
.kept{font-size:.875rem}

.charts,.counts-row{display:grid;grid-template-columns:1fr 1fr;gap:.75rem;margin-bottom:.75rem}
.counts-row{grid-template-columns:repeat(3,1fr)}
figure{display:flex;flex-direction:column;justify-content:space-between;gap:.5rem}
figcaption p{font-size:.8125rem}
.chart{overflow:visible}
.chart text{fill:var(--soft);font-size:11px}
.chart .amount{fill:var(--ink)}
.chart line{stroke:var(--soft)}
.first{--series:var(--first)}
.second{--series:var(--second)}
.fail{--series:var(--fail)}
.chart rect{fill:var(--series)}
.key{display:inline-block;width:.65rem;height:.65rem;margin-right:.3rem;border-radius:2px;background:var(--series)}
.key.second{margin-left:.6rem}
.counts-row h3{margin-bottom:.25rem}
.figures-table>summary{font-weight:600}
.figures-table .scroll{margin-top:.5rem}
.scroll{overflow-x:auto;background:linear-gradient(to left,var(--card) 40%,transparent) right/2.5rem 100% no-repeat local,
linear-gradient(to left,var(--rule),transparent) right/.9rem 100% no-repeat}
table{width:100%;border-collapse:collapse;font-size:.875rem;font-variant-numeric:tabular-nums}
th,td{padding:.35rem 0;text-align:left;vertical-align:baseline}
th+th,th+td,td+td{padding-left:1rem}
thead th{color:var(--soft);font-size:.8125rem;font-weight:400;white-space:nowrap}
tbody th{font-weight:400}
tbody tr{border-top:1px solid var(--rule)}
.figure{text-align:right;white-space:nowrap}
td.words,.figures-table th{overflow-wrap:break-word}

${SERIES_STYLE}
@media (max-width:46rem){
body{padding:0 1rem 2rem}
section{margin-top:2.25rem}
.opening{margin-top:1.25rem}
.card,.question,.remarks,.figures>div{padding:.85rem .9rem}
.figures{grid-template-columns:1fr 1fr}
.items>li{padding:.75rem .9rem}
.items dl{grid-template-columns:4.5rem 1fr}
.value{font-size:1.35rem}
.charts,.counts-row,.chapter>summary{grid-template-columns:1fr}
.steps>li{grid-template-columns:1rem 1fr}
.steps>li>div{grid-column:2}
.chapter>summary{padding:.75rem .9rem .75rem 2.1rem}
.chapter>summary::before{left:.8rem}
.body{padding:.25rem .75rem 1rem}
.replies li{flex-direction:column;align-items:stretch}
}
@page{margin:14mm}
@media print{
html{background:none;font-size:13px;-webkit-print-color-adjust:exact;print-color-adjust:exact}
body{max-width:none;padding:0}
nav{display:none}
.chapter::details-content,.figures-table::details-content{content-visibility:visible}
.criterion,.question,.figures,figure,.steps>li,.counts-row,tr{break-inside:avoid}
h2,summary{break-after:avoid}
.scroll,.timeline,.diff{overflow:visible}
.scroll{background:none}
}
`;
