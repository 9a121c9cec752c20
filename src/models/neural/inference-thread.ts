import { serveJobs } from "../../core/thread.js";
import { inference } from "./inference.js";

serveJobs(inference());
