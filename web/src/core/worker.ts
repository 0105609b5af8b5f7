import { host, type ToWorker } from "./host";

// A timer would be slowed to 4 ms, and to a second in a hidden tab.
const { port1, port2 } = new MessageChannel();
const receive = host(
	(message) => postMessage(message),
	(work) => {
		port1.onmessage = work;
		port2.postMessage(null);
	},
);
addEventListener("message", (event: MessageEvent<ToWorker>) =>
	receive(event.data),
);
