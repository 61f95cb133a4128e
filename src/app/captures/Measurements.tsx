import { Fragment } from "react";
import { formatMeasurement, listMeasurements } from "../../core/formatting.ts";
import type { Result } from "../../core/result.ts";
import { DefinedTerm } from "../ui/DefinedTerm.tsx";
import { Panel } from "../ui/Panel.tsx";

interface Row {
  group?: string;
  /** Measurements that are unavailable for the same reason share one row. */
  terms: { name: string; label: string }[];
  text: string;
  isUnavailable: boolean;
  note?: string;
}

function createRows(result: Result): Row[] {
  const rows: Row[] = [];
  for (const { name, label, group } of listMeasurements([result])) {
    const measurement = result.measurements[name];
    const text = formatMeasurement(name, measurement);
    const isUnavailable = measurement.value === null;
    const sameReason = rows.find((row) => isUnavailable && row.text === text);
    if (sameReason) sameReason.terms.push({ name, label });
    else
      rows.push({
        group,
        terms: [{ name, label }],
        text,
        isUnavailable,
        note: isUnavailable ? undefined : measurement.note,
      });
  }
  return rows;
}

function MeasurementRow({ row: { terms, text, isUnavailable, note }, footnotes }: { row: Row; footnotes: string[] }) {
  return (
    <tr>
      <th scope="row">
        {terms.map((term, i) => (
          <Fragment key={term.name}>
            {i > 0 && ", "}
            <DefinedTerm {...term} />
          </Fragment>
        ))}
      </th>
      <td className={isUnavailable ? "muted small" : undefined} title={note}>
        {text}
        {note && <span className="muted small"> [{footnotes.indexOf(note) + 1}]</span>}
      </td>
    </tr>
  );
}

export function Measurements({ result }: { result: Result }) {
  const rows = createRows(result);
  if (!rows.length && !result.notes.length) return null;
  const footnotes = [...new Set(rows.flatMap(({ note }) => note ?? []))];
  const groups = [...new Set(rows.map(({ group }) => group))];
  return (
    <Panel title={rows.length ? "Measurements" : "Notes"}>
      <table className="table measurements">
        {groups.map((group) => (
          <tbody key={group ?? ""} aria-label={group}>
            {rows
              .filter((row) => row.group === group)
              .map((row) => (
                <MeasurementRow key={row.terms[0].name} row={row} footnotes={footnotes} />
              ))}
          </tbody>
        ))}
      </table>
      <div className="footnotes muted small">
        {[...footnotes.map((note, i) => `[${i + 1}] ${note}`), ...result.notes].map((note) => (
          <p key={note}>{note}</p>
        ))}
      </div>
    </Panel>
  );
}
