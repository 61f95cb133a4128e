import type { ReactNode } from "react";
import { getDefinition } from "../../core/definitions.ts";
import { getManualHref } from "../manual/links.ts";
import { Popover } from "./Popover.tsx";

interface Props {
  /** A key of `Result.estimates` or `Result.measurements`. */
  name: string;
  label: string;
  /** Shown below the definition. */
  children?: ReactNode;
}

/** The label of an estimate or a measurement. A click opens its definition. */
export function DefinedTerm({ name, label, children }: Props) {
  const definition = getDefinition(name);
  if (!definition) return label;
  return (
    <Popover buttonContent={label} buttonClassName="term">
      <p>{definition.text}</p>
      {children}
      <a href={getManualHref(definition.manualSection)}>More in the manual</a>
    </Popover>
  );
}
