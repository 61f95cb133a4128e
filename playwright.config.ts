import { defineConfig } from "@playwright/test";
import { findChromium } from "./e2e/browser.ts";

const PORT = Number(process.env.LIGHTBENCH_TEST_PORT ?? 4917);

export default defineConfig({
  testDir: "e2e",
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 60_000 },
  reporter: "list",
  use: {
    baseURL: `http://127.0.0.1:${PORT}/`,
    viewport: { width: 1366, height: 768 },
    // Each test would otherwise download the entire offline cache.
    serviceWorkers: "block",
    launchOptions: { executablePath: findChromium(), args: ["--enable-unsafe-webgpu"] },
  },
  webServer: {
    command: `npx vite build --logLevel error && npx vite preview --host 127.0.0.1 --port ${PORT} --strictPort`,
    port: PORT,
    timeout: 300_000,
  },
});
