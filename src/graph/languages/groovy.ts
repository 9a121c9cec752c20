import type { Linker } from "../linker.js";
import { inOwnPackage, locateInPackages } from "./jvm.js";

/**
 * Like Java, except that an unexplained bare name may be a member of a closure's delegate, and so is guessed.
 */
export const groovy: Linker = { locate: locateInPackages, ambient: inOwnPackage, importsModules: true };
