// The program of the thread in which the resident process answers.
import { serveOrders } from "../daemon/service-thread.js";
import { runForClient } from "./run-for-client.js";

serveOrders(runForClient);
