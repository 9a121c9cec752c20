import { serveJobs } from "../core/thread.js";
import { type AnalysisJob, analyse } from "./analyse.js";
import { type CountJob, countTerms } from "./first-answer/count-terms.js";

serveJobs((job: AnalysisJob | CountJob): unknown => ("terms" in job ? countTerms(job) : analyse(job)));
