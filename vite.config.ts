import react from "@vitejs/plugin-react";
import { VitePWA } from "vite-plugin-pwa";
import { defineConfig, type Plugin } from "vitest/config";
import { CONTENT_POLICY } from "./src/core/contentPolicy.ts";
import { isPaperModel } from "./src/core/models.ts";

/** A meta tag, so that the policy applies on any static host. The dev server needs inline scripts. */
const contentPolicyPlugin: Plugin = {
  name: "content-policy",
  apply: "build",
  transformIndexHtml: () => [
    { tag: "meta", attrs: { "http-equiv": "Content-Security-Policy", content: CONTENT_POLICY } },
  ],
};

/** The papers' models go to on-demand/, which the service worker does not precache. */
const output = {
  assetFileNames: ({ originalFileNames: [path = ""] }: { originalFileNames: string[] }) =>
    `${isPaperModel(path.split("/").at(-2)) ? "on-demand" : "assets"}/[name]-[hash][extname]`,
};

const offlinePlugin = VitePWA({
  registerType: "prompt",
  injectRegister: false,
  workbox: {
    globPatterns: ["**/*"],
    globIgnores: ["on-demand/*"],
    maximumFileSizeToCacheInBytes: 8 * 2 ** 20,
    clientsClaim: true,
  },
  includeManifestIcons: false,
  manifest: {
    name: "Lightbench",
    short_name: "Lightbench",
    description: "Optical link monitoring from eye screenshots and sample dumps",
    theme_color: "#11161c",
    background_color: "#11161c",
    icons: [
      { src: "icon-192.png", sizes: "192x192", type: "image/png" },
      { src: "icon-512.png", sizes: "512x512", type: "image/png" },
      { src: "icon-512.png", sizes: "512x512", type: "image/png", purpose: "maskable" },
    ],
    launch_handler: { client_mode: "focus-existing" },
    file_handlers: [
      {
        action: "./",
        accept: {
          "image/*": [".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".tif", ".tiff"],
          "text/csv": [".csv"],
          "application/octet-stream": [".lightbench", ".bin", ".h5", ".isf", ".mat", ".npy", ".npz", ".trc", ".wfm"],
        },
      },
    ],
  },
});

export default defineConfig({
  base: "./",
  plugins: [react(), contentPolicyPlugin, offlinePlugin],
  build: {
    outDir: "dist/app",
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 5000,
    reportCompressedSize: false,
    license: { fileName: "LICENSES.md" },
    rolldownOptions: {
      // With this hint, V8 compiles the complete script off the main thread instead of each function at its first call.
      // In a paired benchmark of the first screenshot, the longest main-thread task was 159 to 215 ms without it, and
      // from under 50 to 108 ms with it. Other engines ignore the comment.
      output: {
        ...output,
        postBanner: ({ name }) => (/^(index|plotly)/.test(name) ? "//# allFunctionsCalledOnLoad" : ""),
      },
    },
  },
  // The FFT imports Node's "module" in a branch that never runs in a browser.
  worker: { format: "es", rolldownOptions: { external: ["module"], output } },
  preview: { headers: { "Content-Security-Policy": CONTENT_POLICY } },
  test: { include: ["test/**/*.test.ts"], testTimeout: 60_000, maxWorkers: "100%" },
});
