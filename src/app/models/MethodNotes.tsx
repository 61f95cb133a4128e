import type { ComparisonRow } from "../../core/comparison.ts";
import { Panel } from "../ui/Panel.tsx";

/** Explains the marks of a `MethodTable`, as items of a description list. */
export function MarkNotes({ rows }: { rows: ComparisonRow[] }) {
  return (
    <>
      {rows.some(({ publishedQualifier }) => publishedQualifier) && (
        <>
          <dt>Published</dt>
          <dd>“&gt;” marks a figure that the paper gives only as a lower bound, and “≈” an approximate one.</dd>
        </>
      )}
      {rows.some(({ isUnconverged }) => isUnconverged) && (
        <>
          <dt>Not converged</dt>
          <dd>
            Our training of this network failed, so its figures say nothing about the method. No ranking or ratio
            includes it.
          </dd>
        </>
      )}
    </>
  );
}

/** What each method received beside the capture. Methods that received the same share a row. */
export function ExtraInformation({ rows }: { rows: ComparisonRow[] }) {
  const getText = ({ extraInformation }: ComparisonRow) => extraInformation ?? "Nothing.";
  return (
    <Panel title="What each method was given beside the capture">
      <table className="table extra-information">
        <thead>
          <tr>
            <th scope="col">Methods</th>
            <th scope="col">Extra information</th>
          </tr>
        </thead>
        <tbody>
          {[...new Set(rows.map(getText))].map((text) => (
            <tr key={text}>
              <th scope="row">{rows.flatMap((row) => (getText(row) === text ? row.name : [])).join("; ")}</th>
              <td>{text}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Panel>
  );
}
