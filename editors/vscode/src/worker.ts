import { parentPort } from "node:worker_threads";
import { host } from "../../../web/src/core/host";

parentPort?.on(
	"message",
	host((message) => parentPort?.postMessage(message), setImmediate),
);
