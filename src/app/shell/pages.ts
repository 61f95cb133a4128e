import { lazy, type ComponentType } from "react";
import { CapturesPage } from "../captures/CapturesPage.tsx";
import { useHash } from "./useHash.ts";

interface Page {
  /** Follows "#/" in the URL. Further segments belong to the page. */
  path: string;
  title: string;
  View: ComponentType;
}

/** All but the first load on demand, through `lazy`. */
export const PAGES: Page[] = [
  { path: "captures", title: "Captures", View: CapturesPage },
  { path: "watch", title: "Watch", View: lazy(() => import("../watch/WatchPage.tsx")) },
  { path: "compare", title: "Compare", View: lazy(() => import("../compare/ComparePage.tsx")) },
  { path: "evaluate", title: "Evaluate", View: lazy(() => import("../evaluate/EvaluatePage.tsx")) },
  { path: "calibrate", title: "Calibrate", View: lazy(() => import("../calibrate/CalibratePage.tsx")) },
  { path: "models", title: "Models", View: lazy(() => import("../models/ModelsPage.tsx")) },
  { path: "demo", title: "Demo", View: lazy(() => import("../demo/DemoPage.tsx")) },
  { path: "manual", title: "Manual", View: lazy(() => import("../manual/ManualPage.tsx")) },
];

export function usePage(): Page {
  const [, currentPath] = useHash().split("/");
  return PAGES.find(({ path }) => path === currentPath) ?? PAGES[0];
}
