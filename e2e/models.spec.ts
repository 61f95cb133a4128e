import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import type { Comparison } from "../src/core/comparison.ts";
import { getRegion, expect, expectAccessible, test } from "./support.ts";

const readComparison = (): Comparison => JSON.parse(readFileSync("models/comparison.json", "utf8"));
const formatPercent = (fraction: number) => `${(100 * fraction).toFixed(2)}%`;
const getBodyRows = (page: Page, name: string) => page.getByRole("table", { name }).locator("tbody").getByRole("row");
const getTraces = (page: Page, name: string) => page.getByRole("figure", { name }).locator(".scatterlayer .trace");

test("the Models page shows the recorded eye comparison @models", async ({ page }) => {
  const { eye } = readComparison();
  await page.goto("./");
  await page.getByRole("link", { name: "Models" }).click();
  await expect(page.getByText("Our figures come from simulation")).toBeVisible();
  const methods = getBodyRows(page, "Eye methods");
  await expect(methods.getByRole("rowheader")).toHaveText(
    eye.map(({ name, size, isUnconverged }) => `${name} ${isUnconverged ? "not converged " : ""}${size}`),
  );
  await expect(methods.locator("td:first-of-type")).toHaveText(eye.map((row) => formatPercent(row.jointAccuracy)));
  await expect(getTraces(page, "Accuracy against cost")).toHaveCount(
    eye.filter((row) => row.multiplyAdds && !row.isUnconverged).length,
  );
  await expect(getTraces(page, "Learning curves")).toHaveCount(eye.filter((row) => row.training).length);

  const extraInformation = getRegion(page, "What each method was given beside the capture");
  for (const row of eye) await expect(extraInformation).toContainText(row.extraInformation ?? row.name);

  await page.getByRole("combobox", { name: "Tested on" }).selectOption("Unseen screens");
  await expect(getBodyRows(page, "Accuracy by format").locator("td:last-of-type")).toHaveText(
    eye.map((row) => formatPercent(row.unseenScreens.formats.PAM8.jointAccuracy)),
  );
  await page.getByRole("combobox", { name: "Method" }).selectOption(eye[0].id);
  await expect(getRegion(page, "OSNR (dB)").getByRole("cell")).toHaveText(
    eye[0].confusion.osnrDb.flat().map((count) => String(count || "·")),
  );
  await expectAccessible(page);
});

test("the OSNR comparison and the model cards fit a phone @models", async ({ page }) => {
  const { osnr, firstLayer } = readComparison();
  const measureOverflowPx = () => page.getByRole("main").evaluate((main) => main.scrollWidth - main.clientWidth);
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto("./#/models");
  await page.getByRole("button", { name: "Coherent OSNR" }).click();
  await expect(getBodyRows(page, "OSNR methods").locator("td:first-of-type")).toHaveText(
    osnr.map(({ maeDb }) => maeDb.toFixed(3)),
  );
  for (const name of ["OSNR", "dispersion", "baud rate", "format"]) {
    await expect(getTraces(page, `Error against ${name}`)).toHaveCount(osnr.length);
  }
  for (const { taps, gainsDb } of firstLayer.branches) {
    await expect(getTraces(page, `Kernels of ${taps} taps`)).toHaveCount(gainsDb.length);
  }
  for (const name of ["How each network was trained", "These errors as a table"]) await page.getByText(name).click();
  expect(await measureOverflowPx()).toBe(0);
  await expectAccessible(page);

  await page.getByRole("button", { name: "Model cards" }).click();
  await expect(page.getByRole("heading", { name: "Limits", level: 4 })).toHaveCount(4);
  await expect(getRegion(page, "Eye model").getByRole("row", { name: /^Licen[cs]e/ })).toContainText("MIT");
  expect(await measureOverflowPx()).toBe(0);
  await expectAccessible(page);
});
