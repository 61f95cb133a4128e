import { useMemo, useState } from "react";
import { getResultNames } from "../../core/formatting.ts";
import type { StoredCapture } from "../../storage/record.ts";
import { SignalPlots } from "../captures/SignalPlots.tsx";
import { getSelection } from "../captures/selection.ts";
import { usePlots } from "../captures/usePlots.ts";
import { ExportMenu } from "../export/ExportMenu.tsx";
import { useCaptures } from "../stores/captures.ts";
import { SelectField } from "../ui/SelectField.tsx";
import { EyePlot } from "../ui/EyePlot.tsx";
import { PageHeading } from "../ui/PageHeading.tsx";
import { Panel } from "../ui/Panel.tsx";
import { TextTable } from "../ui/TextTable.tsx";
import { useThrottled } from "../ui/useThrottled.ts";
import "./compare.css";
import { formatDifferenceTable } from "./differences.ts";

const MAX_OPTIONS = 200;
const MIN_SEARCHABLE_OPTIONS = 21;

/** One result of a capture, which may have several panels or lanes. */
interface Side {
  key: string;
  name: string;
  capture: StoredCapture;
  index: number;
}

function listSides(capture: StoredCapture): Side[] {
  return getResultNames(capture.results)
    .map((name, index) => ({ key: `${capture.id}/${index}`, name, capture, index }))
    .filter(({ index }) => capture.results[index].status === "ok");
}

function SidePicker({
  label,
  sides,
  side,
  onPick,
}: {
  label: string;
  sides: Side[];
  side: Side;
  onPick(key: string): void;
}) {
  const [search, setSearch] = useState("");
  const matches = sides.filter(({ name }) => name.toLowerCase().includes(search.toLowerCase())).slice(0, MAX_OPTIONS);
  const options = (matches.includes(side) ? matches : [side, ...matches]).map(({ key, name, capture }) => [
    key,
    `${name} · ${new Date(capture.addedAt).toLocaleTimeString()}`,
  ]);
  return (
    <div className="picker">
      <SelectField
        label={`Capture ${label}`}
        value={side.key}
        options={Object.fromEntries(options)}
        onChange={onPick}
      />
      {sides.length >= MIN_SEARCHABLE_OPTIONS && (
        <input
          type="search"
          aria-label={`Filter the list for ${label}`}
          placeholder="Name contains"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      )}
    </div>
  );
}

function SidePlots({ label, side }: { label: string; side: Side }) {
  const plots = usePlots(side.capture).at(side.index);
  return (
    <section className="stack" aria-label={`Plots of ${label}`}>
      {plots?.eye && <EyePlot eye={plots.eye} unit={plots.amplitudeUnit} title={`Folded eye ${label}`} height={240} />}
      {plots && !plots.eye && <SignalPlots plots={plots} />}
    </section>
  );
}

export default function ComparePage() {
  const captures = useThrottled(useCaptures((state) => state.captures));
  const [[selectedA, selectedB]] = useState(() => getSelection().selected);
  const sides = useMemo(() => captures.flatMap(listSides), [captures]);
  const [keys, setKeys] = useState<{ a?: string; b?: string }>({});
  const findSide = (targetKey?: string) => sides.find(({ key }) => key === targetKey);
  const a = findSide(keys.a) ?? sides.find(({ capture }) => capture.id === selectedA?.id) ?? sides.at(0);
  const b =
    findSide(keys.b) ?? sides.find(({ capture }) => capture.id === selectedB?.id) ?? sides.find((side) => side !== a);
  return (
    <div className="page">
      <PageHeading
        title="Compare"
        description="Two captures side by side: before and after a change, or a link and its reference."
      >
        {a && b && <ExportMenu captures={[...new Set([a.capture, b.capture])]} />}
      </PageHeading>
      {a && b ? (
        <>
          <div className="pair">
            <SidePicker label="A" sides={sides} side={a} onPick={(key) => setKeys({ a: key, b: b.key })} />
            <SidePicker label="B" sides={sides} side={b} onPick={(key) => setKeys({ a: a.key, b: key })} />
            <SidePlots label="A" side={a} />
            <SidePlots label="B" side={b} />
          </div>
          <Panel title="Differences">
            <TextTable
              label="Differences"
              rows={formatDifferenceTable(a.capture.results[a.index], b.capture.results[b.index])}
            />
          </Panel>
        </>
      ) : (
        <div className="empty">
          <h3>Comparing needs two analyzed captures</h3>
          <p>
            Drop files anywhere, or try the samples under <a href="#/captures">Captures</a>.
          </p>
        </div>
      )}
    </div>
  );
}
