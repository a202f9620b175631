// The HTML report of a real run, in Chromium.
import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { installed } from "../support/project.ts";
import { launch, open, unfold } from "./browser.ts";
import { MARKUP, night } from "./night.ts";

/** The worst ratio of any text to what lies behind it. */
function lowestContrast() {
  const light = (colour) =>
    colour
      .match(/[\d.]+/g)
      .slice(0, 3)
      .map((value) => (value / 255 <= 0.04045 ? value / 255 / 12.92 : ((value / 255 + 0.055) / 1.055) ** 2.4))
      .reduce((sum, value, index) => sum + value * [0.2126, 0.7152, 0.0722][index], 0);
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : colour;
  };
  const ratios = [...document.querySelectorAll("body *")]
    .filter((element) => [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim()))
    .map((element) => {
      const style = getComputedStyle(element);
      const ink = element.tagName === "text" ? style.fill : style.color;
      const [high, low] = [light(ink), light(behind(element))].sort((a, b) => b - a);
      return (high + 0.05) / (low + 0.05);
    });
  return Math.min(...ratios);
}

describe.if(installed("chromium"))("with markup in every text", () => {
  let [loop, browser, file] = [];
  beforeAll(async () => {
    loop = night(MARKUP);
    await loop.run();
    file = (await loop.proofloop("report")).stdout.trim();
    browser = await launch();
  }, 120_000);
  afterAll(async () => {
    await browser?.close();
    loop[Symbol.dispose]();
  });

  test("the markup stays text, and nothing is loaded or run", async () => {
    const { page, trouble } = await open(browser, file);
    await unfold(page);
    expect(
      await page.locator("script, img, iframe, link, base, form, [onerror], [style], a:not([href^='#'])").count(),
    ).toBe(0);
    expect([await page.locator("style").count(), await page.locator("h1").count()]).toEqual([1, 1]);
    const places = [
      ".line",
      ".asked",
      ".replies",
      ".criterion h3",
      ".criterion .reasoning",
      ".chapter .reasoning li:has(.major)",
      "blockquote",
      ".output pre",
      ".file summary",
      ".file pre",
    ];
    for (const place of places)
      expect([place, (await page.locator(place).allInnerTexts()).join()]).toEqual([
        place,
        expect.stringContaining("<img src=x onerror=alert(1)>"),
      ]);
    expect(await page.content()).not.toMatch(/\p{Bidi_Control}/u);
    expect(trouble).toEqual([]);
  });

  test("its policy would stop markup that got through", async () => {
    const page = loop
      .read(file)
      .replace("<main>", '<main><script>document.title="ran"</script><p id="x" style="display:none">x</p>');
    loop.write({ "../altered.html": page });
    const opened = await open(browser, `${loop.root}/altered.html`);
    expect([await opened.page.title(), await opened.page.isVisible("#x")]).toEqual([
      "Needs you · loop · Proofloop",
      true,
    ]);
  });

  test("the outcome, the question and its command come before the evidence", async () => {
    const { page } = await open(browser, file);
    expect(await page.locator("h1, h2").allInnerTexts()).toEqual([
      "The loop went as far as it could, and now needs you.",
      "A question from the maker, on vat",
      "Criteria and evidence",
      "Changes",
      "Timeline",
      "Metrics",
    ]);
    expect(await page.locator(".replies .command").first().innerText()).toBe("proofloop answer vat 1");
    expect(await page.locator(".criterion .badge").allInnerTexts()).toEqual(["✓ Met", "✓ Met", "? Parked", "✓ Green"]);
  });

  test("a rejected attempt opens by keyboard, to its reason, its ref and its diff", async () => {
    const { page } = await open(browser, file);
    const chapter = page.locator(".chapter", { hasText: "Iteration 1" });
    expect(await chapter.innerText()).not.toContain("refs/proofloop");
    await chapter.locator("summary").first().press("Enter");
    expect(await chapter.innerText()).toMatch(
      /no longer run.*refs\/proofloop\/loop\/iteration-1-.*-is "quantity counts"/s,
    );
  });

  test("the charts are drawn to scale, and say in words what they show", async () => {
    const { page } = await open(browser, file);
    const failing = page.getByRole("img", { name: /^Failing tests: 6 at the baseline, 0 after/ });
    const heights = await failing.locator("rect").evaluateAll((bars) => bars.map((bar) => bar.getBBox().height));
    expect(heights.map((height) => Math.round((height / heights[0]) * 6))).toEqual([6, 6, 6, 3, 2]);
    const spend = page.getByRole("img", { name: /at least \$3\.58 in all/ });
    expect(await spend.locator(".amount").allTextContents()).toEqual([
      "0.42",
      "0.61",
      "0.52",
      "0.28",
      "0.98",
      "0.62",
      "?",
      "0.15",
    ]);
  });

  test.each(["light", "dark"])("%s, on a phone, it is legible and does not scroll sideways", async (colorScheme) => {
    const { page } = await open(browser, file, { colorScheme, viewport: { width: 360, height: 740 } });
    await unfold(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    expect(await page.evaluate(lowestContrast)).toBeGreaterThanOrEqual(4.5);
    const red = await page.evaluate(() => Number(getComputedStyle(document.body).color.match(/\d+/)[0]));
    expect(red > 128).toBe(colorScheme === "dark");
  });

  test("on paper it is light, and the iterations are unfolded", async () => {
    const { page } = await open(browser, file, { colorScheme: "dark" });
    await page.emulateMedia({ media: "print" });
    expect(await page.evaluate(() => getComputedStyle(document.body).color)).toBe("rgb(26, 30, 36)");
    expect(await page.evaluate(() => document.querySelector(".kept").checkVisibility())).toBe(true);
  });
});
