import { readFile } from "node:fs/promises";
import type { BrowserContext, Page } from "@playwright/test";
import { createScreenshot, expect, expectAccessible, getCaptureRows, getRegion, submitField, test } from "./support.ts";
import { clickButton, getBoard, getVerdict, openWatchPage } from "./watchSupport.ts";

/** The page's `Date.now` runs this much faster, which shortens the settle time and the retries. */
const CLOCK_RATE = 4;

/**
 * Playwright cannot operate the directory picker, so a stub returns the directory of the origin private file system that
 * `sessionStorage.directory` names. That file system has no settable times or permissions, so names select those.
 */
function installFileSystemStubs(context: BrowserContext) {
  return context.addInitScript(
    ([startMs, clockRate]) => {
      // A new tab starts at about:blank, which has no file system.
      if (!isSecureContext) return;
      const readRealTime = Date.now;
      const toPageTime = (timeMs: number) => startMs + clockRate * (timeMs - startMs);
      Date.now = () => toPageTime(readRealTime()) + Number(sessionStorage.clockOffsetMs ?? 0);
      const { getFile } = FileSystemFileHandle.prototype;
      FileSystemFileHandle.prototype.getFile = async function () {
        const file = await getFile.call(this);
        const offsetMs = 3_600_000 * (Number(this.name.includes("ahead")) - Number(this.name.includes("older")));
        return Object.defineProperty(file, "lastModified", { value: toPageTime(file.lastModified) + offsetMs });
      };
      const { values } = FileSystemDirectoryHandle.prototype;
      FileSystemDirectoryHandle.prototype.values = function () {
        if (this.name === "locked") throw new DOMException("Access is denied.", "NotAllowedError");
        return values.call(this);
      };
      async function openDirectory(names: string[]) {
        let directory = await navigator.storage.getDirectory();
        for (const name of names) directory = await directory.getDirectoryHandle(name, { create: true });
        return directory;
      }
      const showDirectoryPicker = () => openDirectory((sessionStorage.directory ?? "mon/eyes").split("/"));
      Object.assign(globalThis, { openDirectory, showDirectoryPicker });
    },
    [Date.now(), CLOCK_RATE],
  );
}

function writeFile(page: Page, path: string, content: Buffer) {
  return page.evaluate(
    async ([path, base64]) => {
      const names = path.split("/");
      const directory = await globalThis.openDirectory(names.slice(0, -1));
      const stream = await (await directory.getFileHandle(names.at(-1), { create: true })).createWritable();
      await stream.write(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
      await stream.close();
    },
    [path, content.toString("base64")],
  );
}

/** Overwrites `path` every `intervalS` of the page's clock, until the verdict is `expected`. */
function overwriteUntil(page: Page, path: string, content: Buffer, intervalS: number, expected: string) {
  async function overwriteAndRead() {
    await writeFile(page, path, content);
    return getVerdict(page).innerText();
  }
  return expect.poll(overwriteAndRead, { intervals: [(1000 * intervalS) / CLOCK_RATE] }).toContain(expected);
}

const { file: passingFile, timeSpanS } = createScreenshot("");
const passing = passingFile.buffer;
const failing = createScreenshot("", { baudGBd: 31.2 }, { unitIntervals: 3 }).file.buffer;

test.beforeEach(async ({ context, page }) => {
  await installFileSystemStubs(context);
  await openWatchPage(page, timeSpanS);
  await submitField(page, "Baud rate at least", "25.5");
  await submitField(page, "Baud rate at most", "26.5");
  await submitField(page, "Stale after", "900");
  await clickButton(page, "Choose a directory");
  await expect(getVerdict(page)).toHaveText("Waiting for a capture");
});

test("the verdict follows the file that arrived last, and the limits that were typed @watch", async ({ page }) => {
  const [board, verdict] = [getBoard(page), getVerdict(page)];

  await test.step("the order is that of arrival, whatever the modification times", async () => {
    await writeFile(page, "mon/eyes/ahead.png", passing);
    await expect(verdict).toHaveText("PASS");
    await clickButton(page, "Mark as baseline");
    await expect(board).toContainText("No change beyond the uncertainty since");
    await writeFile(page, "mon/eyes/<b>older.png", failing);
    await expect(verdict).toHaveText("FAIL");
    await expect(board).toContainText(/Baud rate up 5\.\d+ GBd.* since \d\d:\d\d/);
    const trend = page.getByRole("figure", { name: "Baud rate (GBd) over time" });
    await expect(async () => {
      // Passes are drawn first, and failures over them.
      await trend.locator(".scatterlayer .point").nth(1).hover({ force: true, timeout: 2000 });
      await expect(trend).toContainText("<b>older.png", { timeout: 1000 });
    }).toPass({ timeout: 60_000 });
  });

  await test.step("deleting the failing capture does not restore the pass", async () => {
    await board.getByRole("button", { name: "<b>older.png" }).click();
    await clickButton(page, "Delete");
    await expect(getCaptureRows(page)).toHaveCount(1);
    await page.getByRole("navigation").getByRole("link", { name: "Watch" }).click();
    await expect(verdict).toHaveText("FAIL");
  });

  await test.step("a file that is overwritten continually is analyzed", async () => {
    await overwriteUntil(page, "mon/eyes/eye.png", passing, 1, "PASS");
    await overwriteUntil(page, "mon/eyes/eye.png", failing, 1, "FAIL");
    await overwriteUntil(page, "mon/eyes/eye.png", passing, 1, "PASS");
    await overwriteUntil(page, "mon/eyes/eye.png", passing.subarray(0, 2000), 4, "UNKNOWN");
    await expect(board).toContainText("Truncated");
  });

  await test.step("side files are ignored, and an unreadable subdirectory gets a warning", async () => {
    await writeFile(page, "mon/eyes/a1.png", failing);
    for (const name of ["a1.set", "a1.txt", "locked/eye.png"])
      await writeFile(page, `mon/eyes/${name}`, Buffer.from("Setup"));
    await expect(getRegion(page, "Events")).toContainText("a1.txt is ignored");
    await expect(getRegion(page, "Events")).toContainText("eyes/locked cannot be read");
    await expect(verdict).toHaveText("FAIL");
  });

  await test.step("a minimum above the old maximum applies with the new maximum", async () => {
    await submitField(page, "Baud rate at least", "52");
    await expect(page.getByRole("alert")).toContainText("Still in force: 25.5 to 26.5 GBd");
    await submitField(page, "Baud rate at most", "54");
    await expect(board.getByRole("listitem", { name: "Baud rate" })).toContainText("FAIL 52 to 54 GBd");
    await submitField(page, "Baud rate at least", "30");
    await page.getByRole("combobox", { name: "Add a measurement" }).selectOption("rlm");
    await submitField(page, "(RLM) at least", "0.5");
    await expect(verdict).toHaveText("PASS");
  });

  await test.step("the verdict is stale 16 minutes after the last file", async () => {
    await submitField(page, "Stale after", "");
    await page.evaluate(() => (sessionStorage.clockOffsetMs = 16 * 60_000));
    await expect(verdict).toHaveText("STALE");
    await expect(board).not.toContainText("PASS");
    await expectAccessible(page);
  });
});

test("each file is counted once across tabs, reloads and directories of one name @watch", async ({ context, page }) => {
  const [board, verdict] = [getBoard(page), getVerdict(page)];
  await writeFile(page, "mon/eyes/1.png", passing);
  await expect(verdict).toHaveText("PASS");

  await test.step("a second tab cannot watch the same directory", async () => {
    const otherTab = await context.newPage();
    await otherTab.goto("./#/watch");
    await clickButton(otherTab, "Choose a directory");
    await expect(otherTab.getByText("eyes is being watched in another tab")).toBeVisible();
    await otherTab.close();
  });

  await test.step("a batch that is interrupted gives no pass, and is completed after a reload", async () => {
    await clickButton(page, "Stop");
    for (const index of [2, 3, 4]) await writeFile(page, `mon/eyes/${index}.png`, passing);
    await writeFile(page, "mon/eyes/5.png", failing);
    await page.getByRole("button", { name: "Resume" }).waitFor();
    // In the page, since the batch could end before a second command arrives.
    const verdicts = await page.evaluate(async () => {
      const findButton = (text: string) =>
        [...document.querySelectorAll("button")].find((button) => button.textContent.trim() === text);
      const output = document.querySelector(".verdict output");
      const texts = new Set<string>();
      findButton("Resume").click();
      await new Promise<void>((resolve) =>
        new MutationObserver(() => {
          texts.add(output.textContent.trim());
          if (output.textContent.includes("newer")) findButton("Stop")?.click();
          if (texts.has("Analyzing newer captures") && output.textContent.includes("Not watching")) resolve();
        }).observe(output, { subtree: true, childList: true, characterData: true }),
      );
      return [...texts];
    });
    expect(verdicts).toEqual(["Waiting for a capture", "Analyzing newer captures", "Not watching"]);
    await page.reload();
    await expect(verdict).toHaveText("Not watching");
    await page.getByRole("checkbox", { name: "Include existing files" }).check();
    await clickButton(page, "Choose a directory");
    await expect(verdict).toHaveText("FAIL");
    await expect(board).toContainText("5 analyzed: 4 pass · 1 fail · 0 unknown");
  });

  await test.step("another directory of the same name is a separate run", async () => {
    await clickButton(page, "Stop");
    await writeFile(page, "tue/eyes/1.png", passing);
    await page.evaluate(() => (sessionStorage.directory = "tue/eyes"));
    await clickButton(page, "Choose a directory");
    await expect(board).toContainText("1 analyzed: 1 pass · 0 fail");
    await clickButton(page, "Stop");
    await page.getByRole("combobox", { name: "Run" }).selectOption({ index: 1 });
    await expect(board).toContainText("5 analyzed");
  });

  await clickButton(page, "Export");
  const [download] = await Promise.all([page.waitForEvent("download"), clickButton(page, "Export the trend as CSV")]);
  const csv = await readFile(await download.path(), "utf8");
  expect(
    [...csv.matchAll(/eyes\/(\d)\.png,.*,(pass|fail),/g)].map(([, index, verdict]) => index + verdict).join(),
  ).toBe("1pass,2pass,3pass,4pass,5fail");

  await test.step("the captures of the directory that version 0.3 watched become a run", async () => {
    await page.evaluate(() => localStorage.setItem("lightbench-watch", '{"state":{"folderName":"eyes"},"version":0}'));
    await page.reload();
    await expect(page.getByRole("combobox", { name: "Run" }).getByRole("option")).toHaveCount(3);
  });
});
