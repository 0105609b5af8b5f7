// The core that serves the editor and the debugger, and its replacement when it dies.
import { type Signal, signal } from "@preact/signals";
import { Connection, type Listeners } from "../core/connection";
import type { Notices } from "./notices";
import type { Platform } from "./platform";

/** A core that dies this often in a row would only die again. */
const MOST_QUICK_DEATHS = 3;
const QUICK_MS = 5000;

export class Core {
	readonly current: Signal<Connection>;
	private readonly listeners: Listeners[] = [];
	private quickDeaths = 0;

	constructor(
		private readonly platform: Platform,
		private readonly notices: Notices,
	) {
		this.current = signal(this.connect());
	}

	get connection(): Connection {
		return this.current.peek();
	}

	/** They hear from this core and from each that replaces it. */
	listen(listeners: Listeners): void {
		this.listeners.push(listeners);
	}

	private connect(): Connection {
		const born = performance.now();
		const connection = new Connection(this.platform.startCore, {
			notice: (method, params) => {
				for (const { notice } of this.listeners) notice?.(method, params);
			},
			event: (name, body) => {
				for (const { event } of this.listeners) event?.(name, body);
			},
			crash: (why) => this.replace(why, performance.now() - born),
		});

		connection
			.language("initialize", { capabilities: {} })
			.catch(this.notices.report);
		return connection;
	}

	private replace(why: string, livedMs: number): void {
		this.quickDeaths = livedMs < QUICK_MS ? this.quickDeaths + 1 : 0;
		const isHopeless = this.quickDeaths > MOST_QUICK_DEATHS;
		const next = isHopeless
			? "Download it, then reload the page."
			: "A new one has been started.";

		this.notices.tell(
			`The machine stopped working (${why}). Your text is kept. ${next}`,
			{ topic: "crash", isError: true },
		);
		if (!isHopeless) this.current.value = this.connect();
	}
}
