import { InputError } from "../../src/core/errors.ts";
import { createErrorResult, type Result } from "../../src/core/result.ts";
import { createEstimate, createResult } from "../evaluation/results.ts";

export const LIMITS = { osnrDb: { min: 30 } };

export const createOsnrResult = (osnrDb: number, name = "eye.png"): Result =>
  createResult(createEstimate("osnrDb", osnrDb, 1), { files: [name] });

export const createRefusal = (code: InputError["code"], name: string): Result =>
  createErrorResult([name], new InputError(code, `The file is refused as ${code}.`));
