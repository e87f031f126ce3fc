import type { SuiteFormat } from "../format.ts";
import { nativeFormat } from "../native/native.ts";

/** The first that recognises a path loads it. */
export const suiteFormats: readonly SuiteFormat[] = [nativeFormat];
