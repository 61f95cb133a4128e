/* oxlint-disable jsx-a11y/no-noninteractive-tabindex -- a horizontally scrolling table needs focus to receive arrow keys */
import type { ComparisonRow } from "../../core/comparison.ts";
import { COST_NAMES, COSTS } from "./numbers.ts";
import { qualifyPublished, UNCONVERGED_TEXT } from "./tasks.ts";

export interface Column<Row> {
  heading: string;
  getValue(row: Row): number | null | undefined;
  format(value: number, row: Row): string;
  /** Selects the value that is shown in bold, among the methods that converged. */
  selectBest?(...values: number[]): number;
}

export interface ColumnGroup<Row> {
  heading: string;
  columns: Column<Row>[];
}

export const COST_GROUP: ColumnGroup<ComparisonRow> = {
  heading: "Cost",
  columns: COST_NAMES.map((cost) => ({ ...COSTS[cost], getValue: (row) => row[cost] })),
};

export function createPublishedGroup(format: (value: number) => string): ColumnGroup<ComparisonRow> {
  return {
    heading: "Authors’ bench",
    columns: [
      {
        heading: "Published",
        getValue: (row) => row.published,
        format: (value, row) => qualifyPublished(row, format(value)),
      },
    ],
  };
}

interface Props<Row> {
  label: string;
  rows: Row[];
  groups: ColumnGroup<Row>[];
  hasSizes?: boolean;
}

export function MethodTable<Row extends ComparisonRow>({ label, rows, groups, hasSizes }: Props<Row>) {
  const columns = groups.flatMap((group) =>
    group.columns.map(({ heading, getValue, format, selectBest }, i) => {
      const values = rows.map((row) => getValue(row) ?? undefined);
      const rankedValues = values.flatMap((value, row) => (rows[row].isUnconverged ? [] : (value ?? [])));
      const bestText = selectBest && format(selectBest(...rankedValues), rows[0]);
      const texts = values.map((value, row) => (value === undefined ? "–" : format(value, rows[row])));
      return { heading, texts, bestText, className: i ? undefined : "first" };
    }),
  );
  return (
    <fieldset className="scroll-container" aria-label={label} tabIndex={0}>
      <table className="table methods" aria-label={label}>
        <thead>
          <tr>
            <th scope="col" rowSpan={2}>
              {hasSizes ? "Method, and the size used" : "Method"}
            </th>
            {groups.map(({ heading, columns: { length } }) => (
              <th key={heading} className="first group" colSpan={length}>
                {heading}
              </th>
            ))}
          </tr>
          <tr>
            {columns.map(({ heading, className }, i) => (
              <th key={i} scope="col" className={className}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ id, name, size, origin, isUnconverged }, row) => (
            <tr key={id} className={isUnconverged ? "unconverged" : origin}>
              <th scope="row">
                {name} {isUnconverged && <span className="badge warn">{UNCONVERGED_TEXT}</span>}{" "}
                {hasSizes && <small>{size}</small>}
              </th>
              {columns.map(({ texts, bestText, className }, i) => (
                <td key={i} className={className}>
                  {texts[row] === bestText ? <strong>{bestText}</strong> : texts[row]}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </fieldset>
  );
}
