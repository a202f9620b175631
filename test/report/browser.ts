import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

export const launch = () => chromium.launch({ executablePath: Bun.which("chromium"), args: QUIET });

/** Opens a file with no network. `trouble` gathers every other request, console message, error and dialog. */
export async function open(browser, file, options = {}) {
  const page = await browser.newPage({ offline: true, viewport: { width: 1200, height: 800 }, ...options });
  const [url, trouble] = [pathToFileURL(file).href, []];
  page.on("request", (request) => request.url() !== url && trouble.push(request.url()));
  page.on("console", (message) => trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("dialog", (dialog) => trouble.push(dialog.message()) && dialog.dismiss());
  await page.goto(url);
  return { page, trouble };
}

export const unfold = (page, selector = "details") =>
  page.$$eval(selector, (all) => {
    for (const details of all) details.open = true;
  });
