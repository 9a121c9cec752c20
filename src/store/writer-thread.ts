import { serveJobs } from "../core/thread.js";
import { applyWrite } from "./writes.js";

serveJobs(applyWrite);
