import type { Page } from "@playwright/test";
import {
  addFiles,
  getRegion,
  expect,
  expectAccessible,
  createScreenshot,
  waitForAnalysis,
  test,
  readCardValue,
} from "./support.ts";

test.use({ serviceWorkers: "allow" });

async function addSample(page: Page, name: string): Promise<void> {
  await page.getByRole("button", { name: "Samples" }).click();
  await page.getByRole("button", { name, exact: true }).click();
}

test("a paper model loads on first use, then works offline, and gives no estimates for another bench", async ({
  page,
  context,
}) => {
  const downloads: string[] = [];
  context.on("request", (request) => request.url().includes("/on-demand/") && downloads.push(request.url()));
  await page.goto("./");
  await expect(page.getByText("ready to work offline")).toBeVisible();
  await addFiles(page, createScreenshot("other-bench.png").file);
  await expect(getRegion(page, "Format")).toContainText(/^FormatPAM4.*Estimated by the eye model/);
  await waitForAnalysis(page);
  expect(downloads).toEqual([]);

  await page.getByRole("combobox", { name: "Model" }).selectOption("MobileNetV3 MTL");
  await getRegion(page, "Format").getByRole("button", { name: "Change the model" }).click();
  await expect(getRegion(page, "Format")).toContainText(/Unsuited model.*one simulated bench/);

  await context.setOffline(true);
  await page.reload();
  await addSample(page, "MobileNetV3 MTL");
  await expect(getRegion(page, "Format")).toContainText(/^FormatPAM4.*Estimated by MobileNetV3 MTL/);
  expect(await readCardValue(page, "OSNR")).toBe(35);
  await expectAccessible(page);

  await addSample(page, "OptInception");
  await expect(getRegion(page, "Failed")).toContainText("OptInception is downloaded on first use");
  await context.setOffline(false);
  await page.getByRole("button", { name: "Retry", exact: true }).click();
  await expect(getRegion(page, "OSNR")).toContainText("Estimated by OptInception");
  expect(Math.abs((await readCardValue(page, "OSNR")) - 25.16)).toBeLessThan(1);

  await page.getByRole("combobox", { name: "Model" }).selectOption("Default");
  await expect(getRegion(page, "OSNR")).toContainText("Estimated by the OSNR model");
});
