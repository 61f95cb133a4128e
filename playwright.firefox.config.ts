import { defineConfig } from "@playwright/test";
import { findExecutable } from "./e2e/browser.ts";
import baseConfig from "./playwright.config.ts";

/**
 * Runs the browser tests on the system's Firefox, through WebDriver BiDi. Playwright is pinned at 1.64.1 for this: 1.65
 * and 1.66 send `emulation.setMediaFeaturesOverride` for every context, which Firefox 157 does not implement.
 */
export default defineConfig(baseConfig, {
  projects: [
    {
      name: "firefox",
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        launchOptions: { executablePath: findExecutable("firefox", "firefox-esr") },
      },
      // These need WebGPU, a directory picker, screen capture without a prompt, V8's stack traces, or the DevTools protocol.
      testIgnore: ["watch.spec.ts", "video.spec.ts"],
      grepInvert: [/GPU|hardware adapter|a large drop|a programming error|a directory's channel files|a full disk/],
    },
  ],
});
