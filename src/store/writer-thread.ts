import { serveJobs } from "../core/thread.js";
import { keepConnections } from "./database.js";
import { applyWrite } from "./writes.js";

keepConnections();
serveJobs(applyWrite);
