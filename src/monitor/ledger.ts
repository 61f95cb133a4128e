/** The version of a file that a run has dealt with. */
export interface LedgerEntry {
  /** The size and the modification time. */
  signature: string;
  /** The file predates the run and was not analyzed. */
  isSkipped?: true;
}

/** The persistent record of a directory's files, by which a later run analyzes each file exactly once. */
export interface Ledger {
  /** By path within the directory, as of the start of this run. Undefined if the directory was never watched. */
  entries?: ReadonlyMap<string, LedgerEntry>;
  /** An undefined entry is deleted. A call with no changes still records that the directory was watched. */
  write(changes: [path: string, entry: LedgerEntry | undefined][]): void;
}
