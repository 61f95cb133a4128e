import { Ban, CircleHelp, CopyCheck, Ruler, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

const BANNER_STYLES = {
  Question: { Icon: CircleHelp, className: "banner prompt" },
  Offer: { Icon: CopyCheck, className: "banner prompt" },
  "Time base": { Icon: Ruler, className: "banner" },
  Calibration: { Icon: TriangleAlert, className: "banner prompt" },
  Refused: { Icon: Ban, className: "banner bad" },
  Failed: { Icon: TriangleAlert, className: "banner bad" },
};

interface Props {
  /** Also the accessible name. */
  kind: keyof typeof BANNER_STYLES;
  text: string;
  hint?: string;
  /** A stack trace, collapsed by default. */
  stack?: string;
  /** Fields and buttons. */
  children?: ReactNode;
}

export function Banner({ kind, text, hint, stack, children }: Props) {
  const { Icon, className } = BANNER_STYLES[kind];
  return (
    <section className={className} aria-label={kind}>
      <Icon />
      <div>
        <p>{text}</p>
        {hint && <p className="muted small">{hint}</p>}
        {stack && (
          <details className="small">
            <summary>Stack trace for a bug report</summary>
            <pre>{stack}</pre>
          </details>
        )}
      </div>
      <div className="row">{children}</div>
    </section>
  );
}
