import { FlaskConical } from "lucide-react";
import { useState } from "react";
import comparisonJson from "../../../models/comparison.json";
import type { Comparison } from "../../core/comparison.ts";
import { PageHeading } from "../ui/PageHeading.tsx";
import { EyeResults } from "./EyeResults.tsx";
import { ModelCards } from "./ModelCards.tsx";
import "./models.css";
import { OsnrResults } from "./OsnrResults.tsx";

const comparison = comparisonJson as Comparison;

const TABS = [
  { title: "Eye diagrams", View: EyeResults },
  { title: "Coherent OSNR", View: OsnrResults },
  { title: "Model cards", View: ModelCards },
];

export default function ModelsPage() {
  const [selectedTab, setSelectedTab] = useState(TABS[0]);
  return (
    <div className="page models">
      <PageHeading
        title="Models"
        description="Lightbench beside the methods of the two papers that it builds on, on the same simulated benches."
      >
        <fieldset className="row" aria-label="Show">
          {TABS.map((tab) => (
            <button
              key={tab.title}
              className="button"
              aria-pressed={tab === selectedTab}
              onClick={() => setSelectedTab(tab)}
            >
              {tab.title}
            </button>
          ))}
        </fieldset>
      </PageHeading>
      <p className="provenance">
        <FlaskConical />
        <span>
          <strong>Our figures come from simulation</strong>, also those for the papers’ methods. The published ones come
          from the authors’ benches, so the two cannot be compared directly. The papers’ networks are narrowed here, and
          train for minutes on one core.
        </span>
      </p>
      <selectedTab.View comparison={comparison} />
    </div>
  );
}
