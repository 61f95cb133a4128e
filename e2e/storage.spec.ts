import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { strToU8, zipSync } from "fflate";
import { createCompleteCapture } from "../test/storage/completeCapture.ts";
import {
  addFiles,
  getRegion,
  expect,
  fillField,
  downloadFile,
  createFile,
  getCaptureRows,
  createScreenshot,
  waitForAnalysis,
  test,
  submitField,
  readCardValue,
} from "./support.ts";

const { file: eye } = createScreenshot("eye.png", {}, { width: 640, height: 400 });
const getNoteField = (page: Page) => page.getByRole("textbox", { name: "Note" });

test.describe("storage", { tag: "@storage" }, () => {
  test.beforeEach(({ page }) => page.goto("./"));

  test("a capture is shared by two tabs, persists across a reload, and is restored by undo", async ({
    page,
    context,
  }) => {
    const otherPage = await context.newPage();
    await otherPage.goto("./");
    await addFiles(page, eye);
    await submitField(page, "Symbol rate (GBd)", "26");
    await fillField(getNoteField(page), "After the splice");
    await submitField(otherPage, "OSNR (dB)", "33");
    await expect(getNoteField(otherPage)).toHaveValue("After the splice");
    await expect(getRegion(page, "OSNR")).toContainText("True: 33 dB");
    await expect.poll(() => readCardValue(otherPage, "Baud rate")).toBe(26);

    await page.getByRole("listbox").press("Delete");
    await expect(otherPage.getByText("1 deleted")).toBeVisible();
    await otherPage.close();
    await page.reload();
    await page.getByRole("button", { name: "Undo" }).click();
    await expect(getNoteField(page)).toHaveValue("After the splice");
    await expect(getRegion(page, "OSNR")).toContainText("True: 33 dB");
    await expect(page.getByText(/Model eye-/)).toBeVisible();
    await expect(page.getByRole("img", { name: "eye.png" })).toBeVisible();
  });

  test("every file has a result after a reload during its import", async ({ page }) => {
    await addFiles(page, ...Array.from({ length: 6 }, (_, i) => ({ ...eye, name: `eye-${i}.png` })));
    await expect(getCaptureRows(page).first()).toContainText("PAM4");
    page.on("dialog", (dialog) => dialog.accept());
    await page.reload();
    await expect(getCaptureRows(page).filter({ hasText: /PAM4|Drop it again/ })).toHaveCount(6);
  });

  test("a project file opens in a new browser context, and a newer format version is refused", async ({
    page,
    browser,
    baseURL,
  }) => {
    await addFiles(page, eye, createFile("old.lightbench", readFileSync("test/storage/version-1/minimal.lightbench")));
    await expect(getCaptureRows(page).filter({ hasText: /_XI.bin and 1 moreQPSK · 21.5|eye.pngPAM4/ })).toHaveCount(3);
    await waitForAnalysis(page);
    await page.getByRole("link", { name: "Watch" }).click();
    await submitField(page, "OSNR at least", "30");
    await page.getByRole("button", { name: "Project" }).click();
    const saved = createFile(
      "saved.lightbench",
      await downloadFile(page.getByRole("button", { name: "Save a project file" })),
    );

    const newPage = await browser.newPage({ baseURL, serviceWorkers: "block" });
    await newPage.goto("./");
    const newer = zipSync({ "project.json": strToU8('{"format": "lightbench-project", "version": 999}') });
    await addFiles(newPage, createFile("newer.lightbench", newer));
    await expect(newPage.getByRole("alert")).toContainText("from a newer Lightbench");
    await addFiles(newPage, saved);
    await expect(getCaptureRows(newPage)).toHaveCount(3);
    await expect(newPage.getByRole("option", { name: "Bench 2" })).toBeAttached();
    await getCaptureRows(newPage).filter({ hasText: "eye.png" }).click();
    await submitField(newPage, "Symbol rate (GBd)", "26");
    await expect.poll(() => readCardValue(newPage, "Baud rate")).toBe(26);
    await newPage.getByRole("link", { name: "Watch" }).click();
    await expect(newPage.getByRole("textbox", { name: "OSNR at least" })).toHaveValue("30");
    await newPage.close();
  });

  test("5,000 captures open, with only the visible rows rendered", async ({ page }) => {
    await expect(page.getByRole("button", { name: "Add files" })).toBeVisible();
    await page.evaluate(async (capture) => {
      const request = indexedDB.open("lightbench");
      await new Promise((resolve) => (request.onsuccess = resolve));
      const transaction = request.result.transaction("captures", "readwrite");
      for (let i = 0; i < 5000; i++) {
        transaction.objectStore("captures").put({ ...capture, id: `${i}`, addedAt: i, files: [`run-${i}.bin`] });
      }
      await new Promise((resolve) => (transaction.oncomplete = resolve));
    }, createCompleteCapture("many").capture);
    await page.reload();
    await expect(page.getByText("5,000 captures")).toBeVisible();
    await page.getByRole("listbox").press("End");
    await expect(getCaptureRows(page).last()).toContainText("run-0.bin");
    expect(await getCaptureRows(page).count()).toBeLessThan(40);
  });
});

test(
  "a full disk shows an error, and the capture can be stored later",
  { tag: "@storage" },
  async ({ page, context, baseURL }) => {
    // Chromium caches the free space for 30 s, so the quota is set before the first write.
    const session = await context.newCDPSession(page);
    const origin = new URL(baseURL!).origin;
    await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 2 ** 21 });
    await page.goto("./");
    await addFiles(page, eye);
    await expect(getCaptureRows(page)).toContainText("PAM4");
    await waitForAnalysis(page);
    await addFiles(page, createFile("late.png", Buffer.concat([eye.buffer], 2 ** 22)));
    await expect(page.getByRole("alert")).toContainText("The disk is full");
    await expect(getCaptureRows(page)).toHaveText([/late.png.*Not stored.*PAM4/, /eye.pngPAM4/]);
    await waitForAnalysis(page);

    await session.send("Storage.overrideQuotaForOrigin", { origin });
    await page.getByRole("button", { name: "Try again" }).click();
    await expect(getCaptureRows(page)).toHaveText([/late.pngPAM4/, /eye.pngPAM4/]);
    await page.reload();
    await expect(page.getByRole("img", { name: "late.png" })).toBeVisible();
  },
);
