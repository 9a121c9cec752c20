import { serveJobs } from "../core/thread.js";
import { type Analysis, type AnalysisJob, analyse, buffersOf } from "./analyse.js";
import { type CountJob, type Counts, countTerms } from "./first-answer/count-terms.js";

serveJobs<AnalysisJob | CountJob, Analysis | Counts>(
  (job) => ("terms" in job ? countTerms(job) : analyse(job)),
  (reply) => ("found" in reply ? [] : buffersOf(reply)),
);
