/** Why a file cannot be read as a capture. Codes are stable; docs/codes.md defines each. */
export const FILE_ERROR_CODES = [
  "unreadable-file",
  "missing-file",
  "empty-file",
  "truncated-file",
  "corrupt-file",
  "unsupported-format",
  "unsupported-content",
  "invalid-table",
  "ambiguous-file",
  "size-limit-exceeded",
  "no-samples",
  "invalid-time-axis",
  "segment-not-found",
] as const;
