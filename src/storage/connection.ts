import { type IDBPDatabase, openDB, type OpenDBCallbacks } from "idb";

const RETRY_DELAYS_MS = [100, 300, 1000, 3000, 10_000];

interface DatabaseOptions<Schema> extends Pick<OpenDBCallbacks<Schema>, "upgrade"> {
  /** Called after the browser has closed or deleted the database. */
  onClosed?(): void;
}

/** Returns the function that gives the open connection to a database. It reconnects after a closure or a failure. */
export function createDatabaseOpener<Schema>(
  name: string,
  version: number,
  { upgrade, onClosed }: DatabaseOptions<Schema>,
): () => Promise<IDBPDatabase<Schema>> {
  let connection: Promise<IDBPDatabase<Schema>> | undefined;

  function handleClose(): void {
    connection = undefined;
    onClosed?.();
  }

  function connectDatabase() {
    return openDB<Schema>(name, version, {
      upgrade,
      // Another tab can neither upgrade nor delete the database while this connection is open.
      blocking(_currentVersion, blockedVersion, event) {
        (event.target as IDBDatabase).close();
        const isDeletion = blockedVersion === null;
        if (isDeletion) handleClose();
        else connection = undefined;
      },
      terminated: handleClose,
    });
  }

  /** Chromium aborts an open request while it is clearing site data, so an `AbortError` is retried. */
  async function connectWithRetries(): Promise<IDBPDatabase<Schema>> {
    for (const delayMs of RETRY_DELAYS_MS) {
      try {
        return await connectDatabase();
      } catch (error) {
        if (!(error instanceof DOMException && error.name === "AbortError")) throw error;
        await new Promise((resolve) => setTimeout(resolve, delayMs));
      }
    }
    return connectDatabase();
  }

  return () =>
    (connection ??= connectWithRetries().catch((error: unknown) => {
      connection = undefined;
      throw error;
    }));
}
