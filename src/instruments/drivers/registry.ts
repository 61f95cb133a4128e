import { UnsupportedInstrumentError } from "../errors.ts";
import type { Identity } from "../session.ts";
import type { Driver } from "./driver.ts";
import { flexDcaDriver } from "./flexDca.ts";
import { infiniiumDriver } from "./infiniium.ts";
import { lecroyDriver } from "./lecroy.ts";
import { rohdeSchwarzDriver } from "./rohdeSchwarz.ts";
import { tektronixDriver } from "./tektronix.ts";

const DRIVERS = [flexDcaDriver, infiniiumDriver, tektronixDriver, lecroyDriver, rohdeSchwarzDriver];

/** Throws for an unknown model, which is therefore never sent a command that could mean something else to it. */
export function selectDriver({ manufacturer, model }: Identity): Driver {
  const driver = DRIVERS.find((candidate) => candidate.manufacturer.test(manufacturer) && candidate.model.test(model));
  if (driver) return driver;
  throw new UnsupportedInstrumentError(
    `There is no driver for the ${manufacturer} ${model}. Supported: ${DRIVERS.map(({ name }) => name).join("; ")}. ` +
      "For another instrument, let it save files and watch their directory.",
  );
}
