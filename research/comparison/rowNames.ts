/** Lightbench's two rows in each study: what a user gets without and with `lightbench calibrate`. */
export const SHIPPED_ROW = {
  id: "lightbench-default",
  name: "Lightbench as shipped",
  origin: "lightbench",
  published: null,
} as const;
export const CALIBRATED_ROW = { ...SHIPPED_ROW, id: "lightbench", name: "Lightbench, trained on this bench" } as const;
