import { serveJobs } from "../../core/thread.js";
import { createRegexEngine } from "./regex-engine.js";

serveJobs(createRegexEngine());
