// The page's side of one worker: requests as promises, and events as callbacks.
import type { Question } from "../../generated/Question";
import type { AnswerTo, FromWorker, ToWorker } from "./host";

declare const WORKER_SOURCE: string;

interface Waiter {
	resolve(value: never): void;
	reject(error: Error): void;
}
export interface Listeners {
	notice?(method: string, params: unknown): void;
	event?(name: string, body: unknown): void;
	crash?(why: string): void;
}

/** What a request fails with when its worker has gone. Whoever ended it says why. */
export class Closed extends Error {}

async function compile(): Promise<WebAssembly.Module> {
	const packed = atob(document.getElementById("core")?.textContent ?? "");
	const bytes = new Uint8Array(packed.length);
	for (let index = 0; index < packed.length; index++)
		bytes[index] = packed.charCodeAt(index);
	const stream = new Blob([bytes])
		.stream()
		.pipeThrough(new DecompressionStream("gzip"));
	return WebAssembly.compile(await new Response(stream).arrayBuffer());
}

const compiled = compile();
const workerUrl = URL.createObjectURL(
	new Blob([WORKER_SOURCE], { type: "text/javascript" }),
);

export class Connection {
	private readonly worker = new Worker(workerUrl);
	private readonly waiting = new Map<number, Waiter>();
	private readonly asking: Waiter[] = [];
	private readonly stored = new Map<string, string>();
	private early: ToWorker[] | undefined = [];
	private lastId = 0;
	private isClosed = false;

	constructor(private readonly listeners: Listeners = {}) {
		this.worker.onmessage = (event: MessageEvent<FromWorker>) =>
			this.receive(event.data);
		this.worker.onerror = (event) =>
			this.crash(event.message ?? "the worker did not start");
		compiled.then(
			(module) => {
				const early = this.early ?? [];
				this.early = undefined;
				for (const message of [{ to: "start" as const, module }, ...early])
					this.send(message);
			},
			(error) => this.crash(String(error)),
		);
	}

	close(why = "It was stopped."): void {
		this.isClosed = true;
		this.worker.terminate();
		for (const waiter of [...this.waiting.values(), ...this.asking])
			waiter.reject(new Closed(why));
	}

	/** Makes these the files that the core can read. */
	store(files: { name: string; text: string }[]): void {
		const texts = new Map(files.map(({ name, text }) => [name, text]));
		for (const name of new Set([...this.stored.keys(), ...texts.keys()])) {
			const text = texts.get(name);
			if (text === this.stored.get(name)) continue;
			this.send({
				to: "store",
				name,
				bytes: text === undefined ? undefined : new TextEncoder().encode(text),
			});
			if (text === undefined) this.stored.delete(name);
			else this.stored.set(name, text);
		}
	}

	ask<Q extends Question>(question: Q): Promise<AnswerTo<Q["ask"]>> {
		this.send({ to: "ask", text: JSON.stringify(question) });
		return this.wait((waiter) => this.asking.push(waiter));
	}

	notify(method: string, params: object): void {
		this.send({
			to: "language",
			text: JSON.stringify({ jsonrpc: "2.0", method, params }),
		});
	}

	language<T>(method: string, params: object): Promise<T> {
		const id = ++this.lastId;
		this.send({
			to: "language",
			text: JSON.stringify({ jsonrpc: "2.0", id, method, params }),
		});
		return this.wait((waiter) => this.waiting.set(id, waiter));
	}

	debug<T>(command: string, args: object = {}): Promise<T> {
		const seq = ++this.lastId;
		this.send({
			to: "debug",
			text: JSON.stringify({ type: "request", seq, command, arguments: args }),
		});
		return this.wait((waiter) => this.waiting.set(seq, waiter));
	}

	private wait<T>(keep: (waiter: Waiter) => void): Promise<T> {
		return new Promise((resolve, reject) =>
			this.isClosed ? reject(new Closed()) : keep({ resolve, reject }),
		);
	}

	private send(message: ToWorker): void {
		if (this.early) this.early.push(message);
		else this.worker.postMessage(message);
	}

	private crash(why: string): void {
		if (this.isClosed) return;
		this.close(why);
		this.listeners.crash?.(why);
	}

	private settle(
		waiter: Waiter | undefined,
		failure: string | undefined,
		value: unknown,
	): void {
		if (failure === undefined) waiter?.resolve(value as never);
		else waiter?.reject(new Error(failure));
	}

	private take(id: number): Waiter | undefined {
		const waiter = this.waiting.get(id);
		this.waiting.delete(id);
		return waiter;
	}

	private receive({ from, text }: FromWorker): void {
		const it = from === "crash" ? undefined : JSON.parse(text);
		if (from === "crash") this.crash(text);
		else if (from === "ask")
			this.settle(
				this.asking.shift(),
				it.ask === "error" ? it.answer : undefined,
				it.answer,
			);
		else if (it.method) this.listeners.notice?.(it.method, it.params);
		else if (it.event) this.listeners.event?.(it.event, it.body);
		else if (from === "language")
			this.settle(this.take(it.id), it.error?.message, it.result);
		else this.settle(this.take(it.request_seq), it.message, it.body);
	}
}
