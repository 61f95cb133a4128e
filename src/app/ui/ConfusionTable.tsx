import type { CSSProperties } from "react";
import { formatCellCount, WITHHELD } from "../../evaluation/metrics.ts";
import { sum } from "../../dsp/statistics.ts";
import "../styles/confusion.css";

export interface ConfusionCell {
  truth: string;
  prediction: string;
}

interface Props {
  trueClasses: string[];
  predictedClasses: string[];
  /** A row for each true class, and a column for each predicted class. */
  counts: number[][];
  /** Shows each count as a percentage of its row. */
  isNormalized?: boolean;
  selectedCell?: ConfusionCell;
  /** If set, each nonzero cell is a button. */
  onSelect?(cell: ConfusionCell | undefined): void;
}

export const CONFUSION_LEGEND = <span className="muted small">true ↓ · predicted →</span>;

export function ConfusionTable({ trueClasses, predictedClasses, counts, isNormalized, selectedCell, onSelect }: Props) {
  function renderCell(truth: string, prediction: string, count: number, total: number) {
    if (!count) return <span className="muted">·</span>;
    const isSelected = selectedCell?.truth === truth && selectedCell.prediction === prediction;
    const cellProps = {
      className: `cell ${prediction === truth ? "correct" : prediction === WITHHELD ? "withheld" : "incorrect"}`,
      style: { "--fraction": count / total } as CSSProperties,
    };
    const text = formatCellCount(count, total, isNormalized);
    if (!onSelect) return <span {...cellProps}>{text}</span>;
    return (
      <button
        {...cellProps}
        aria-label={`${text}: true ${truth}, predicted ${prediction}`}
        aria-pressed={isSelected}
        onClick={() => onSelect(isSelected ? undefined : { truth, prediction })}
      >
        {text}
      </button>
    );
  }

  return (
    <table className="confusion">
      <thead>
        <tr>
          <th scope="col">
            <span className="visually-hidden">True class</span>
          </th>
          {predictedClasses.map((prediction) => (
            <th key={prediction} scope="col">
              {prediction}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {trueClasses.map((truth, row) => (
          <tr key={truth}>
            <th scope="row">{truth}</th>
            {predictedClasses.map((prediction, column) => (
              <td key={prediction}>{renderCell(truth, prediction, counts[row][column], sum(counts[row]))}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
