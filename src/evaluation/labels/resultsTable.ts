import { NUMERIC_PARAMETER_NAMES } from "../../core/parameters.ts";
import { normalizeName } from "./values.ts";

/** Headings that only Lightbench's own CSV export has. Any one identifies it, since users delete columns. */
const EXPORT_HEADINGS = new Set(
  ["formatProbability", "withheld", ...NUMERIC_PARAMETER_NAMES.flatMap((name) => [`${name}Low`, `${name}High`])].map(
    normalizeName,
  ),
);

/** Whether `header` is that of a results export, whose parameter columns hold estimates. */
export function isResultsHeader(header: string[]): boolean {
  return header.some((heading) => EXPORT_HEADINGS.has(normalizeName(heading)));
}

/**
 * The inverse of `getResultNames` and of the export's formula escaping: "a.trc + b.trc" gives the file "a.trc", and
 * "a.png (panel 2)" gives the file "a.png" and the part "panel 2".
 */
export function parseResultName(cell: string): { file: string; part?: string } {
  const name = cell.replace(/(?<=^|;)'(?=\s*[=+\-@\uff1d\uff0b\uff0d\uff20])/g, "");
  const [, files = name, part] = /^(.*\.\w+) \((.+)\)$/.exec(name) ?? [];
  return { file: files.replace(/(\.\w+) \+ .*/, "$1"), part };
}
