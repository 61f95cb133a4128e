import type { Dialect } from "../instrument.ts";
import type { DialectName } from "../options.ts";
import { flexDcaDialect } from "./flexDca.ts";
import { infiniiumDialect } from "./infiniium.ts";
import { lecroyDialect } from "./lecroy.ts";
import { rohdeSchwarzDialect } from "./rohdeSchwarz.ts";
import { tektronixDialect } from "./tektronix.ts";

export const DIALECTS: Record<DialectName, Dialect> = {
  flexdca: flexDcaDialect,
  infiniium: infiniiumDialect,
  tektronix: tektronixDialect,
  lecroy: lecroyDialect,
  "rohde-schwarz": rohdeSchwarzDialect,
};
