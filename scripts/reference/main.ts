import { writeFileSync } from "node:fs";
import { packageFile } from "../../src/core/package-files.js";
import { REFERENCE_PATH, referencePage } from "./page.js";

writeFileSync(packageFile(REFERENCE_PATH), referencePage());
