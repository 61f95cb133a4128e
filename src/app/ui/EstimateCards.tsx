import type { ReactNode } from "react";
import {
  formatAbsence,
  formatBound,
  formatInterval,
  formatNumber,
  formatValue,
  appendUnit,
} from "../../core/formatting.ts";
import { listClassNames, PARAMETER_NAMES } from "../../core/parameters.ts";
import { getLabel, getUnit } from "../../core/quantities.ts";
import type { Labels, Parameter } from "../../core/parameters.ts";
import { isPaperModel, PAPER_MODELS } from "../../core/models.ts";
import type {
  Estimates,
  FormatEstimate,
  FormatValue,
  NumericEstimate,
  NumericValue,
  UnavailableEstimate,
} from "../../core/result.ts";
import { argMax, clamp } from "../../dsp/statistics.ts";
import { getManualHref } from "../manual/links.ts";
import "../styles/cards.css";
import { DefinedTerm } from "./DefinedTerm.tsx";
import { toSentenceCase } from "./formatting.ts";
import { Popover } from "./Popover.tsx";
import { summarizeReason, type CardSettingName } from "./remedies.ts";

interface Props {
  estimates: Estimates;
  truth?: Labels;
  /** Renders the field of a setting that would narrow an interval or supply an estimate. Without it, none is offered. */
  renderSettingField?(name: CardSettingName, placeholder?: string): ReactNode;
}

type CardProps = Props & { parameter: Parameter };

export function EstimateCards(props: Props) {
  const parameters = PARAMETER_NAMES.filter((parameter) => props.estimates[parameter]);
  return (
    <div className="estimates">
      <div className="cards">
        {parameters.map((parameter) => (
          <Card key={parameter} parameter={parameter} {...props} />
        ))}
      </div>
      {parameters.some((parameter) => getShownProbabilities(props.estimates[parameter]!)) && (
        <p className="muted small">
          Bars: the probability of each class, named after its central value. Click a name for its definition.
        </p>
      )}
    </div>
  );
}

function Card(props: CardProps) {
  const { parameter, estimates, truth } = props;
  const estimate = estimates[parameter]!;
  const trueValue = truth?.[parameter];
  return (
    <section className="card" aria-label={getLabel(parameter)}>
      <header>
        <DefinedTerm name={parameter} label={getLabel(parameter)}>
          {estimate.value !== null && (
            <p className="muted">
              {parameter !== "format" && "The interval contains the true value with a probability of 90%. "}
              {toSentenceCase(estimate.method)}.
            </p>
          )}
        </DefinedTerm>
      </header>
      {estimate.value === null ? (
        <UnavailableBody {...props} estimate={estimate} />
      ) : (
        <ValueBody {...props} estimate={estimate} />
      )}
      {trueValue !== undefined && (
        <p className="truth">
          True: {typeof trueValue === "string" ? trueValue : appendUnit(formatNumber(trueValue), getUnit(parameter))}
        </p>
      )}
    </section>
  );
}

/** Replaces a model's id, which ends in a hash of its weights, with its name. */
function removeModelHash(method: string): string {
  return method.replace(/([a-z-]+)-[\da-f]{8}\b/, (_, name: string) =>
    isPaperModel(name) ? PAPER_MODELS[name].title : `the ${name === "osnr" ? "OSNR" : name} model`,
  );
}

function ValueBody(props: CardProps & { estimate: FormatValue | NumericValue }) {
  const { parameter, estimates, estimate, renderSettingField } = props;
  const narrowedBy = "narrowedBy" in estimate ? estimate.narrowedBy : undefined;
  const probabilities = getShownProbabilities(estimate);
  return (
    <>
      <p className="value">
        {formatValue(estimates, parameter)!.split(" ")[0]} <small>{getUnit(parameter)}</small>
      </p>
      <p className="interval">
        {formatInterval(estimates, parameter)} {parameter !== "format" && <small>(90%)</small>}
      </p>
      {probabilities && <ClassProbabilities parameter={parameter} probabilities={probabilities} />}
      <p className="method">{toSentenceCase(removeModelHash(estimate.method))}</p>
      {narrowedBy && renderSettingField && (
        <details className="hints">
          <summary>Narrow the interval</summary>
          {narrowedBy.map((name) => renderSettingField(name))}
        </details>
      )}
    </>
  );
}

/** One line, and a button that opens the complete reason with the fields that can remove it. */
function UnavailableBody(props: CardProps & { estimate: UnavailableEstimate }) {
  const { parameter, estimates, estimate, renderSettingField } = props;
  const bound = formatBound(estimates, parameter);
  const absence = formatAbsence(estimates, parameter);
  const { summary, remedy } = summarizeReason(estimate.code);
  return (
    <>
      {absence || !bound ? (
        <p className={absence ? "value absent" : "value withheld"}>{absence ?? summary}</p>
      ) : (
        <p className="value">
          {bound.split(" ", 2).join(" ")} <small>{getUnit(parameter)}</small>
        </p>
      )}
      <Popover buttonContent={(renderSettingField && remedy?.buttonText) ?? "Why?"} buttonClassName="button small">
        <p>
          {estimate.reason}
          {absence && bound && ` If there is one, it is ${bound}.`}
        </p>
        {remedy?.settingNames.map((name) => renderSettingField?.(name, remedy.placeholder))}
        <a href={getManualHref("codes#unavailable-estimates")}>
          <code>{estimate.code}</code> in the manual
        </a>
      </Popover>
    </>
  );
}

/** The classes cover short direct-detection links, and are uninformative for a value far outside their range. */
function getShownProbabilities(estimate: FormatEstimate | NumericEstimate): Record<string, number> | undefined {
  const probabilities = estimate.value === null ? undefined : estimate.probabilities;
  return probabilities && (probabilities.below > 0.95 || probabilities.above > 0.95) ? undefined : probabilities;
}

const SHORT_NAMES: Record<string, string> = { below: "less", above: "more" };

const MAX_SHOWN_FORMATS = 5;

/** All formats if their names fit in a card, and otherwise the likeliest with its two neighbors. */
function listShownFormats(probabilities: Record<string, number>): string[] {
  const names = Object.keys(probabilities);
  if (names.length <= MAX_SHOWN_FORMATS) return names;
  const first = clamp(argMax(Object.values(probabilities)) - 1, 0, names.length - 3);
  return names.slice(first, first + 3);
}

function ClassProbabilities({
  parameter,
  probabilities,
}: {
  parameter: Parameter;
  probabilities: Record<string, number>;
}) {
  const names = parameter === "format" ? listShownFormats(probabilities) : listClassNames(probabilities);
  return (
    <ul className="classes" aria-label="Class probabilities">
      {names.map((name) => {
        // Like `formatInterval`, this caps the probability of a format at 99%.
        const percent = Math.min(parameter === "format" ? 99 : 100, Math.round(100 * (probabilities[name] ?? 0)));
        return (
          <li key={name} title={`${name}: ${percent}%`}>
            <span className="name">{SHORT_NAMES[name] ?? name.replace(/^DP-/, "")}</span>
            <span className="bar" style={{ height: `${0.2 * percent}px` }} />
            <span className={percent ? "percent" : "visually-hidden"}>{percent}%</span>
          </li>
        );
      })}
    </ul>
  );
}
