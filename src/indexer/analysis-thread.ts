import { serveJobs } from "../core/thread.js";
import { analyse } from "./analyse.js";

serveJobs(analyse);
