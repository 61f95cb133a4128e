import { once } from "node:events";
import { appendFileSync, cpSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import sirv from "sirv";
import {
  addFiles,
  getRegion,
  expect,
  createFile,
  createScreenshot,
  waitForAnalysis,
  test,
  readCardValue,
} from "./support.ts";

test.use({ serviceWorkers: "allow" });

async function clickAndReload(page: Page, name: string): Promise<void> {
  await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name, exact: true }).click()]);
}

test(
  "from a sub-path, the app prompts in every tab before it updates, and works offline",
  { tag: "@offline" },
  async ({ page, context }, info) => {
    const directory = info.outputPath("site", "lab", "lightbench");
    cpSync("dist/app", directory, { recursive: true });
    // A static server. `dev` disables the browser's HTTP cache.
    const serve = sirv(info.outputPath("site"), { dev: true });
    const server = createServer(serve);
    await once(server.listen(0, "127.0.0.1"), "listening");
    try {
      await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/lab/lightbench/`);
      await expect(page.getByText("ready to work offline")).toBeVisible();
      // `page` stays the tab of the first visit, which loaded without a service worker.
      const secondTab = await context.newPage();
      await secondTab.goto(page.url());
      for (const release of ["second", "third"]) {
        appendFileSync(join(directory, "sw.js"), `\n// The ${release} release\n`);
        await secondTab.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
        await expect(page.getByText("A new version of Lightbench is ready")).toBeVisible();
        await clickAndReload(secondTab, "Update and reload");
        await expect(page.getByText("A new version of Lightbench is ready")).toBeHidden();
        await expect(page.getByText("updated in another tab")).toBeVisible();
      }
      await secondTab.close();
      await clickAndReload(page, "Reload");
    } finally {
      server.close();
      server.closeAllConnections();
    }

    await page.reload();
    await addFiles(page, createScreenshot("eye.png", {}, { hasTimeBase: true, unitIntervals: 2.6 }).file);
    await expect(getRegion(page, "Time base")).toContainText("Read off the screen");
    expect(await readCardValue(page, "Baud rate")).toBeCloseTo(26, 0);
    await page.getByRole("button", { name: "Samples" }).click();
    await page.getByRole("button", { name: "DP-16QAM dump" }).click();
    await expect(getRegion(page, "Format")).toContainText(/^FormatDP-16QAM/);
    await waitForAnalysis(page);
    await addFiles(
      page,
      createFile("truncated.h5", Buffer.concat([Buffer.from("\x89HDF\r\n\x1a\n", "latin1"), Buffer.alloc(600)])),
    );
    await expect(getRegion(page, "Refused")).toContainText(/corrupt|truncated/i);
    await page.getByRole("link", { name: "Manual" }).click();
    await expect(page.getByRole("heading", { name: "Offline use" })).toBeVisible();

    const cached = await page.evaluate(async () => {
      const requests = await (await caches.open((await caches.keys())[0])).keys();
      return requests.map(({ url }) => new URL(url).pathname.split("/").at(-1));
    });
    const assets = readdirSync(join(directory, "assets"));
    expect(cached).toEqual(expect.arrayContaining(assets));
    expect(assets.reduce((bytes, name) => bytes + statSync(join(directory, "assets", name)).size, 0)).toBeLessThan(
      25e6,
    );
    expect(JSON.parse(readFileSync(join(directory, "manifest.webmanifest"), "utf8")).file_handlers).toHaveLength(1);
  },
);
