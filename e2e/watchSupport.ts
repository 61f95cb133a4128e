import type { Locator, Page } from "@playwright/test";
import { expect, getRegion, submitField } from "./support.ts";

export const getBoard = (page: Page): Locator => getRegion(page, "Newest capture");
export const getVerdict = (page: Page): Locator => getBoard(page).getByRole("status");
export const clickButton = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

/** Saves an active profile with `timeSpanS`, so that no capture needs OCR, and opens the Watch page. */
export async function openWatchPage(page: Page, timeSpanS: number): Promise<void> {
  await page.goto("./#/calibrate");
  await submitField(page, "Time span", String(timeSpanS * 1e12));
  await clickButton(page, "Save the settings only");
  await expect(page.getByRole("checkbox", { name: "Use for new captures" })).toBeChecked();
  await page.getByRole("navigation").getByRole("link", { name: "Watch" }).click();
}
