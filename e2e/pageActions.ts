import type { Locator, Page } from "@playwright/test";
import { downloadFile } from "./support.ts";

export const getButton = (scope: Page | Locator, name: string | RegExp) => scope.getByRole("button", { name });
export const openPage = (page: Page, name: string) => page.getByRole("navigation").getByRole("link", { name }).click();

export async function readDownload(trigger: Locator, encoding: BufferEncoding = "utf8"): Promise<string> {
  return (await downloadFile(trigger)).toString(encoding);
}

export async function readExport(page: Page, kind: string): Promise<string> {
  await page.getByRole("main").getByRole("button", { name: "Export", exact: true }).click();
  return readDownload(getButton(page.getByRole("main"), new RegExp(`^Export.*${kind}`)));
}
