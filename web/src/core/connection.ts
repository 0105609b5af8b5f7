// The page's side of one core: requests as promises, and events as callbacks.
import type { Question } from "../../generated/Question";
import type { AnswerTo, FromWorker, ToWorker } from "./host";

/** A core that is running somewhere: in the page, in a worker. */
export interface CoreLink {
	send(message: ToWorker): void;
	end(): void;
}

export type StartCore = (receive: (message: FromWorker) => void) => CoreLink;

export interface Listeners {
	/** From the language server. */
	notice?(method: string, params: unknown): void;
	/** From the debug adapter. */
	event?(name: string, body: unknown): void;
	crash?(why: string): void;
}

interface Waiter {
	resolve(value: never): void;
	reject(error: Error): void;
}

/** What a request fails with when its core has gone. Whoever ended it says why. */
export class Closed extends Error {}

function settle(
	waiter: Waiter | undefined,
	failure: string | undefined,
	value: unknown,
): void {
	if (failure === undefined) waiter?.resolve(value as never);
	else waiter?.reject(new Error(failure));
}

export class Connection {
	private readonly link: CoreLink;
	/** Requests of the two protocols, by their numbers. */
	private readonly waiting = new Map<number, Waiter>();
	/** Questions, which are answered in order. */
	private readonly asking: Waiter[] = [];
	private readonly stored = new Map<string, string>();
	private lastId = 0;
	private isClosed = false;

	constructor(
		startCore: StartCore,
		private readonly listeners: Listeners = {},
	) {
		this.link = startCore((message) => this.receive(message));
	}

	close(why = "It was stopped."): void {
		this.isClosed = true;
		this.link.end();
		for (const waiter of [...this.waiting.values(), ...this.asking])
			waiter.reject(new Closed(why));
	}

	/** Makes these the files that the core can read. */
	store(files: { name: string; text: string }[]): void {
		const names = new Set(files.map(({ name }) => name));
		for (const name of this.stored.keys()) {
			if (names.has(name)) continue;
			this.link.send({ to: "store", name, bytes: undefined });
			this.stored.delete(name);
		}

		for (const { name, text } of files) {
			if (text === this.stored.get(name)) continue;
			const bytes = new TextEncoder().encode(text);
			this.link.send({ to: "store", name, bytes });
			this.stored.set(name, text);
		}
	}

	ask<Q extends Question>(question: Q): Promise<AnswerTo<Q["ask"]>> {
		this.link.send({ to: "ask", text: JSON.stringify(question) });
		return this.wait((waiter) => this.asking.push(waiter));
	}

	notify(method: string, params: object): void {
		const text = JSON.stringify({ jsonrpc: "2.0", method, params });
		this.link.send({ to: "language", text });
	}

	language<T>(method: string, params: object): Promise<T> {
		const id = ++this.lastId;
		const text = JSON.stringify({ jsonrpc: "2.0", id, method, params });
		this.link.send({ to: "language", text });
		return this.wait((waiter) => this.waiting.set(id, waiter));
	}

	debug<T>(command: string, args: object = {}): Promise<T> {
		const seq = ++this.lastId;
		const request = { type: "request", seq, command, arguments: args };
		this.link.send({ to: "debug", text: JSON.stringify(request) });
		return this.wait((waiter) => this.waiting.set(seq, waiter));
	}

	private wait<T>(keep: (waiter: Waiter) => void): Promise<T> {
		if (this.isClosed) return Promise.reject(new Closed());
		return new Promise((resolve, reject) => keep({ resolve, reject }));
	}

	private take(id: number): Waiter | undefined {
		const waiter = this.waiting.get(id);
		this.waiting.delete(id);
		return waiter;
	}

	private receive({ from, text }: FromWorker): void {
		if (this.isClosed) return;
		if (from === "crash") {
			this.close(text);
			this.listeners.crash?.(text);
			return;
		}

		const message = JSON.parse(text);
		if (from === "ask") {
			const failure = message.ask === "error" ? message.answer : undefined;
			settle(this.asking.shift(), failure, message.answer);
		} else if (message.method) {
			this.listeners.notice?.(message.method, message.params);
		} else if (message.event) {
			this.listeners.event?.(message.event, message.body);
		} else if (from === "language") {
			settle(this.take(message.id), message.error?.message, message.result);
		} else {
			settle(this.take(message.request_seq), message.message, message.body);
		}
	}
}
