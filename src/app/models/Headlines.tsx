import type { ComparisonRow } from "../../core/comparison.ts";
import { Panel } from "../ui/Panel.tsx";
import { findBestBaseline, LIGHTBENCH_ID, qualifyPublished, SHIPPED_ID, type Task } from "./tasks.ts";

export function Headlines<Row extends ComparisonRow>({ task, rows }: { task: Task<Row>; rows: Row[] }) {
  const [retrained, shipped] = [LIGHTBENCH_ID, SHIPPED_ID].map((targetId) => rows.find(({ id }) => id === targetId)!);
  const baseline = findBestBaseline(task, rows);
  const [published] = rows
    .filter((row) => row.published !== null)
    .toSorted((a, b) => task.toError(a.published!) - task.toError(b.published!));
  const createHeadline = (title: string, row: Row, method: string) => ({
    title,
    source: "Simulated",
    score: task.formatScore(task.getScore(row)),
    method,
    detail: task.formatDetail(row),
  });
  const headlines = [
    createHeadline("Lightbench trained on this bench", retrained, "The shipped model, after “Train on my bench”"),
    createHeadline("Lightbench as shipped", shipped, "Never trained on this bench"),
    createHeadline("Best of the paper’s methods", baseline, baseline.name),
    {
      title: "Best published",
      source: "Authors’ bench",
      score: qualifyPublished(published, task.formatScore(published.published!)),
      method: published.name,
      detail: task.publishedDetail,
    },
  ];
  return (
    <>
      <p className="muted">{task.metricDescription}</p>
      <div className="headlines">
        {headlines.map(({ title, source, score, method, detail }) => (
          <Panel key={title} title={title} actions={<span className="badge">{source}</span>}>
            <p className="headline">{score}</p>
            <p>
              {method}
              <br />
              <span className="muted">{detail}</span>
            </p>
          </Panel>
        ))}
      </div>
    </>
  );
}
