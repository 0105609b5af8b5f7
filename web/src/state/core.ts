// The worker that serves the editor and the debugger, and its replacement when it dies.
import { signal } from "@preact/signals";
import { Connection, type Listeners } from "../core/connection";
import { tell } from "./notices";

/** A worker that dies this often in a row would only die again. */
const MOST_QUICK_DEATHS = 3;
const QUICK_MS = 5000;

export const listeners: Listeners = {};
let quickDeaths = 0;

function connect(): Connection {
	const born = performance.now();
	const connection = new Connection({
		notice: (method, params) => listeners.notice?.(method, params),
		event: (name, body) => listeners.event?.(name, body),
		crash(why) {
			quickDeaths = performance.now() - born < QUICK_MS ? quickDeaths + 1 : 0;
			const isHopeless = quickDeaths > MOST_QUICK_DEATHS;
			const next = isHopeless
				? "Download it, then reload the page."
				: "A new one has been started.";
			tell(`The machine stopped working (${why}). Your text is kept. ${next}`, {
				topic: "crash",
				isError: true,
			});
			if (!isHopeless) core.value = connect();
		},
	});
	connection.language("initialize", { capabilities: {} }).catch(() => {});
	return connection;
}

export const core = signal(connect());
