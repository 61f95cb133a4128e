import { useCallback, useEffect, useState } from "react";
import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import type { RawLayout } from "../../core/rawLayout.ts";
import type { Settings } from "../../core/settings.ts";
import { loadFiles } from "../stores/captures.ts";
import { Panel } from "../ui/Panel.tsx";
import { Plot, type Figure } from "../ui/Plot.tsx";
import { SettingField } from "../ui/SettingField.tsx";
import type { RawPreview } from "./rawPreview.ts";

const LAYOUT_FIELDS = ["type", "byteOrder", "channels", "arrangement"] as const;
const DEFAULT_LAYOUT: RawLayout = { type: "int8", channels: 1, byteOrder: "little", arrangement: "interleaved" };

type Draft = Pick<Settings, "raw" | "sampleRateHz">;

/** The values that were typed but not yet submitted, by capture id. They survive a change of selection and a reload. */
const useDrafts = create<Record<string, Draft | undefined>>()(
  persist(() => ({}), { name: "lightbench-raw-layout-drafts", storage: createJSONStorage(() => sessionStorage) }),
);

interface Props {
  id: string;
  settings: Settings;
  /** The preselected layout. */
  likeliest?: RawLayout;
  onSubmit(changes: Settings): void;
}

export function RawLayoutForm({ id, settings, likeliest, onSubmit }: Props) {
  const draft = useDrafts((drafts) => drafts[id]);
  const raw = draft?.raw ?? likeliest ?? settings.raw ?? DEFAULT_LAYOUT;
  const { sampleRateHz } = draft ?? settings;
  const updateDraft = (changes: Draft) => useDrafts.setState({ [id]: { raw, sampleRateHz, ...changes } });
  const [preview, setPreview] = useState<RawPreview>();

  useEffect(() => {
    let isCurrent = true;
    void Promise.all([loadFiles(id), import("./rawPreview.ts")])
      .then(([[file], { readRawPreview }]) => file && readRawPreview(file.blob, raw))
      .then((nextPreview) => isCurrent && setPreview(nextPreview));
    return () => void (isCurrent = false);
  }, [id, raw]);

  const createFigure = useCallback(
    (): Figure => ({
      data: (preview?.channels ?? []).map((y, i) => ({
        y,
        name: `Channel ${i + 1}`,
        mode: "lines",
        line: { width: 1.2 },
      })),
      layout: { xaxis: { title: { text: "Sample" } }, yaxis: { exponentformat: "e" }, showlegend: true },
    }),
    [preview],
  );

  function submitDraft() {
    onSubmit({ raw, sampleRateHz });
    useDrafts.setState({ [id]: undefined });
  }

  return (
    <div className="grid">
      <Panel title="Raw layout">
        <div className="fields">
          {LAYOUT_FIELDS.map((name) => (
            <SettingField
              key={name}
              name={name}
              value={raw[name]}
              onCommit={(value) => updateDraft({ raw: { ...raw, [name]: value ?? DEFAULT_LAYOUT[name] } })}
            />
          ))}
          <SettingField
            name="sampleRateHz"
            value={sampleRateHz}
            onCommit={(value) => updateDraft({ sampleRateHz: value })}
          />
        </div>
        <output className="muted">{preview?.text}</output>
        <div className="row">
          <button className="button primary" onClick={submitDraft}>
            Read the samples
          </button>
        </div>
      </Panel>
      <Plot title="First samples" draw={createFigure} height={220} />
    </div>
  );
}
