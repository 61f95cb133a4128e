import { useState } from "react";
import type { Comparison, EyeRow, EyeScores, EyeAccuracies } from "../../core/comparison.ts";
import { formatHeading } from "../../core/formatting.ts";
import { PARAMETER_NAMES } from "../../core/parameters.ts";
import { getLabel } from "../../core/quantities.ts";
import { SelectField } from "../ui/SelectField.tsx";
import { CONFUSION_LEGEND, ConfusionTable } from "../ui/ConfusionTable.tsx";
import { Panel } from "../ui/Panel.tsx";
import { CostAndTraining } from "./CostAndTraining.tsx";
import { Headlines } from "./Headlines.tsx";
import { EYE_TASK, getNamesById, LIGHTBENCH_ID } from "./tasks.ts";
import { ExtraInformation, MarkNotes } from "./MethodNotes.tsx";
import { COST_GROUP, MethodTable, createPublishedGroup, type Column } from "./MethodTable.tsx";
import { formatAccuracy } from "./numbers.ts";

const TEST_SETS = {
  images: "New images",
  unseenCombinations: "New combinations",
  unseenBenches: "Unseen benches",
  unseenScreens: "Unseen screens",
};
type TestSet = keyof typeof TEST_SETS;

const SUBSETS: [keyof EyeAccuracies, string][] = [
  ["linkAccuracy", "Link"],
  ["signalAccuracy", "Signal"],
  ["jointAccuracy", "All six"],
];

function createAccuracyColumn(
  heading: string,
  testSet: TestSet,
  selectAccuracy: (scores: EyeScores) => number,
): Column<EyeRow> {
  const getValue = (row: EyeRow) => {
    const scores = testSet === "images" ? row : row[testSet];
    return scores && selectAccuracy(scores);
  };
  return { heading, getValue, format: formatAccuracy, selectBest: Math.max };
}

function Overview({ eye, machines }: Comparison) {
  const columns = Object.entries(TEST_SETS).map(([testSet, heading]) =>
    createAccuracyColumn(heading, testSet as TestSet, ({ jointAccuracy }) => jointAccuracy),
  );
  const groups = [{ heading: "Simulated", columns }, createPublishedGroup(formatAccuracy), COST_GROUP];
  return (
    <Panel title="Images with all six parameters correct">
      <MethodTable label="Eye methods" rows={eye} groups={groups} hasSizes />
      <dl className="notes">
        <dt>{TEST_SETS.images}</dt>
        <dd>The paper’s 70/30 split by image, on one bench and one screen.</dd>
        <dt>{TEST_SETS.unseenCombinations}</dt>
        <dd>
          Its 80/20 split by combination. A dash marks a method that was not trained on it: a network with one output
          for each combination cannot predict a new one.
        </dd>
        <dt>{TEST_SETS.unseenBenches}</dt>
        <dd>Other transmitters and receivers, on the same screen.</dd>
        <dt>{TEST_SETS.unseenScreens}</dt>
        <dd>Other transmitters and receivers, each on another screen.</dd>
        <MarkNotes rows={eye} />
        <dt>Cost</dt>
        <dd>For one image. Timed on: {machines.timing}.</dd>
      </dl>
    </Panel>
  );
}

function Breakdown({ eye, classes }: Comparison) {
  const [testSet, setTestSet] = useState<TestSet>("images");
  const rows = eye.filter((row) => testSet === "images" || row[testSet]);
  const createSubsetColumns = (getAccuracies: (scores: EyeScores) => EyeAccuracies) =>
    SUBSETS.map(([subset, heading]) =>
      createAccuracyColumn(heading, testSet, (scores) => getAccuracies(scores)[subset]),
    );
  const parameterColumns = PARAMETER_NAMES.map((name) =>
    createAccuracyColumn(getLabel(name), testSet, ({ parameters }) => parameters[name]),
  );
  const parameterGroups = [
    { heading: "One parameter", columns: parameterColumns },
    { heading: "Together", columns: createSubsetColumns((scores) => scores) },
  ];
  const formatGroups = classes.format.map((format) => ({
    heading: String(format),
    columns: createSubsetColumns(({ formats }) => formats[format]),
  }));
  return (
    <>
      <div className="row controls part">
        <h3>Accuracy in detail</h3>
        <SelectField<TestSet> label="Tested on" value={testSet} options={TEST_SETS} onChange={setTestSet} />
      </div>
      <Panel title="By parameter">
        <MethodTable label="Accuracy by parameter" rows={rows} groups={parameterGroups} />
        <p className="muted small">Link is OSNR and dispersion. Signal is baud rate, shaping rate and roll-off.</p>
      </Panel>
      <Panel title="By format">
        <MethodTable label="Accuracy by format" rows={rows} groups={formatGroups} />
      </Panel>
    </>
  );
}

function ConfusionMatrices({ eye, classes }: Comparison) {
  const [selectedId, setSelectedId] = useState(LIGHTBENCH_ID);
  const { confusion } = eye.find(({ id }) => id === selectedId)!;
  return (
    <>
      <div className="row controls part">
        <h3>Confusion matrices</h3>
        <SelectField label="Method" value={selectedId} options={getNamesById(eye)} onChange={setSelectedId} />
        <p className="muted small">Counts of new images. Images without a prediction are not counted.</p>
      </div>
      <div className="grid thirds">
        {PARAMETER_NAMES.map((name) => {
          const names = classes[name].map(String);
          return (
            <Panel key={name} title={formatHeading(name)} actions={CONFUSION_LEGEND}>
              <ConfusionTable trueClasses={names} predictedClasses={names} counts={confusion[name]} />
            </Panel>
          );
        })}
      </div>
    </>
  );
}

export function EyeResults({ comparison }: { comparison: Comparison }) {
  return (
    <>
      <Headlines task={EYE_TASK} rows={comparison.eye} />
      <Overview {...comparison} />
      <ExtraInformation rows={comparison.eye} />
      <CostAndTraining task={EYE_TASK} rows={comparison.eye} machine={comparison.machines.training} />
      <Breakdown {...comparison} />
      <ConfusionMatrices {...comparison} />
    </>
  );
}
