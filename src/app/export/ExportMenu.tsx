import { Download } from "lucide-react";
import type { ExportKind } from "../../export/exporters.ts";
import type { StoredCapture } from "../../storage/record.ts";
import { Menu } from "../ui/Menu.tsx";
import type { ExportOptions } from "./exportCaptures.ts";

const MENU_ITEMS: [ExportKind, string][] = [
  ["csv", "Export results as CSV"],
  ["json", "Export results as JSON"],
  ["html", "Export a printable report"],
];

interface Props extends ExportOptions {
  captures: StoredCapture[];
}

export function ExportButtons({ captures, ...options }: Props) {
  return MENU_ITEMS.map(([kind, label]) => (
    <button
      key={kind}
      disabled={!captures.length}
      onClick={async () => (await import("./exportCaptures.ts")).exportCaptures(captures, kind, options)}
    >
      {label}
    </button>
  ));
}

export function ExportMenu(props: Props) {
  return (
    <Menu label="Export" Icon={Download}>
      <ExportButtons {...props} />
    </Menu>
  );
}
