import { readFile } from "node:fs/promises";
import { AxeBuilder } from "@axe-core/playwright";
import { createCanvas, ImageData } from "@napi-rs/canvas";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import type { RgbaImage } from "../src/core/capture.ts";
import { writeNpy } from "../src/importers/numpy/npyWriter.ts";
import { simulateTypicalCoherent } from "../src/simulator/coherent/link.ts";
import { TYPICAL_BENCH, type DirectLink } from "../src/simulator/direct/bench.ts";
import { renderScreen, type ScreenOptions } from "../src/simulator/screen/screen.ts";

export { expect };

/** Fails a test in which a page throws, violates the content security policy or sends a request to another host. */
export const test = base.extend({
  context: async ({ context }, run) => {
    const violations: string[] = [];
    context.on("weberror", (error) => violations.push(error.error().message));
    context.on(
      "console",
      (message) => /Content Security Policy/i.test(message.text()) && violations.push(message.text()),
    );
    context.on("request", (request) => {
      const { protocol, origin } = new URL(request.url());
      const isSameOrigin = origin === "null" || context.pages().some((page) => page.url().startsWith(origin));
      if (protocol.startsWith("http") && !isSameOrigin && !request.isNavigationRequest())
        violations.push(request.url());
    });
    await run(context);
    expect(violations).toEqual([]);
  },
});

export interface TestFile {
  name: string;
  mimeType: string;
  buffer: Buffer;
}

export function createFile(name: string, content: Uint8Array | string): TestFile {
  return { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) };
}

export function createPngFile(name: string, { width, height, rgba }: RgbaImage): TestFile {
  const canvas = createCanvas(width, height);
  canvas.getContext("2d").putImageData(new ImageData(rgba, width, height), 0, 0);
  return createFile(name, canvas.toBuffer("image/png"));
}

export const LINK: DirectLink = { format: "PAM4", baudGBd: 26, shapingRate: 0.9, rollOff: 0.5, osnrDb: 33, cdPsNm: 0 };

/** A simulated screenshot with its true box, unit interval and time span. By default it shows no time-base text. */
export function createScreenshot(name: string, link: Partial<DirectLink> = {}, options: ScreenOptions = {}) {
  const { image, ...truth } = renderScreen({ ...LINK, ...link }, TYPICAL_BENCH, 1, {
    hasTimeBase: false,
    ...options,
  });
  return { file: createPngFile(name, image), ...truth };
}

/** Four channels of DP-16QAM at 80 GSa/s, with an OSNR of 24 dB. */
export function createCoherentFile(name: string): TestFile {
  return createFile(name, writeNpy(simulateTypicalCoherent(32_768).channels));
}

export async function chooseFiles(page: Page, button: Locator, files: TestFile[] | string): Promise<void> {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button.click()]);
  await chooser.setFiles(files);
}

export function addFiles(page: Page, ...files: TestFile[]): Promise<void> {
  return chooseFiles(page, page.getByRole("button", { name: "Add files" }).first(), files);
}

export function getRegion(page: Page, name: string): Locator {
  return page.getByRole("region", { name, exact: true });
}

export async function readCardValue(page: Page, name: string): Promise<number> {
  return parseFloat(await getRegion(page, name).getByRole("paragraph").first().innerText());
}

export function getCaptureRows(page: Page): Locator {
  return page.getByRole("listbox", { name: "Captures" }).getByRole("option");
}

const isFirefox = (page: Page) => page.context().browser()?.browserType().name() === "firefox";

/** On Firefox, `fill` assigns the value from the page's own realm, so React sees no change. Key presses work there. */
export async function fillField(field: Locator, text: string): Promise<void> {
  if (!isFirefox(field.page())) return field.fill(text);
  await field.press("ControlOrMeta+a");
  await (text ? field.pressSequentially(text) : field.press("Delete"));
}

export async function submitField(scope: Page | Locator, label: string, text: string): Promise<void> {
  const field = scope.getByRole("textbox", { name: label });
  await fillField(field, text);
  await field.press("Enter");
}

/** Clicks `trigger` and returns the downloaded file. On Firefox it skips the rest of the test. */
export async function downloadFile(trigger: Locator): Promise<Buffer> {
  test.skip(isFirefox(trigger.page()), "Playwright reports no downloads through WebDriver BiDi.");
  const [download] = await Promise.all([trigger.page().waitForEvent("download"), trigger.click()]);
  return readFile(await download.path());
}

/** Waits until no analysis is running. */
export async function waitForAnalysis(page: Page): Promise<void> {
  await expect(page.getByRole("progressbar", { name: "Analysis" })).toBeHidden({ timeout: 170_000 });
}

export async function expectAccessible(page: Page): Promise<void> {
  // Firefox cannot emulate a color scheme through WebDriver BiDi, and the markup is the same as in Chromium.
  if (isFirefox(page)) return;
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)).toEqual([]);
  }
}
