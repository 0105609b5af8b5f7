// A run and its core. The latest run outlives its session, so that it can be looked at, kept as a test or gone back into.
import { isDeepStrictEqual } from "node:util";
import { type DebugSession, EventEmitter } from "vscode";
import { Core } from "./core";
import { bytesOf } from "./files";
import type { Entry } from "./input";
import type { Launch } from "./launch";

/** A response or an event, with the fields that are read here. */
interface Message {
	request_seq?: number;
	command?: string;
	success?: boolean;
	message?: string;
	event?: string;
	body?: unknown;
}

/** The adapter of the session that is showing a run. */
export interface Client {
	session: DebugSession;
	receive(message: never): void;
	crash(why: string): void;
}

interface Waiter {
	fulfil(body: never): void;
	reject(error: Error): void;
}

/** VS Code numbers its own requests from 1, and never gets this far. */
const FIRST_OWN_REQUEST = 2 ** 31;

/** After these events and responses, what was drawn of the run is out of date. */
export const CHANGES_MEMORY = new Set([
	"stopped",
	"invalidated",
	"pep9/input",
	"pep9/restarted",
	"setVariable",
	"setExpression",
	"writeMemory",
]);

export class Run {
	readonly core = new Core(
		(text) => this.receive(JSON.parse(text)),
		(why) => {
			this.dispose();
			this.client?.crash(why);
		},
	);
	/** None once the session has ended. */
	client: Client | undefined;
	/** The input that it has been given. */
	given: Entry[] = [];
	/** The tree of calls starts with the call that is live at this step. */
	treeFrom = 0;

	/** The files as they were when it began. */
	private sources: Promise<unknown> | undefined;
	private readonly waiting = new Map<number | undefined, Waiter>();
	private nextRequest = FIRST_OWN_REQUEST;
	private isGone = false;

	constructor(
		public launch: Launch,
		private readonly runs: Runs,
	) {}

	/** A request to the debug adapter that VS Code knows nothing of. */
	request<T>(command: string, args: object = {}): Promise<T> {
		if (this.isGone) return Promise.reject(new Error("That run is gone."));

		const seq = this.nextRequest++;
		const request = { type: "request", seq, command, arguments: args };
		this.core.send({ to: "debug", text: JSON.stringify(request) });
		return new Promise((fulfil, reject) => {
			this.waiting.set(seq, { fulfil, reject });
		});
	}

	/** Whether its program, or its operating system, has been edited since it began. */
	async isStale(): Promise<boolean> {
		return !isDeepStrictEqual(await this.sources, await this.readSources());
	}

	/** Its session has ended. */
	release(): void {
		this.client = undefined;
		if (this.runs.latest !== this) {
			this.dispose();
			return;
		}

		// A session that was cut off may have left it running.
		const announce = () => this.runs.noteChange(this);
		this.request("terminate").then(announce, announce);
	}

	dispose(): void {
		this.isGone = true;
		this.core.dispose();
		for (const { reject } of this.waiting.values())
			reject(new Error("That run is gone."));
	}

	private readSources(): Promise<unknown> {
		const { program, os } = this.launch;
		const read = async (name?: string) =>
			name && Buffer.from((await bytesOf(name)) ?? []);
		return Promise.all([read(program), read(os)]);
	}

	private receive(message: Message): void {
		const { request_seq, event, command, success } = message;
		const waiter = this.waiting.get(request_seq);
		if (waiter) {
			this.waiting.delete(request_seq);
			if (success) waiter.fulfil(message.body as never);
			else waiter.reject(new Error(message.message));
			return;
		}

		this.client?.receive(message as never);
		if (event === "pep9/restarted" || (command === "launch" && success)) {
			this.sources = this.readSources();
			this.treeFrom = 0;
			this.runs.noteStart(this);
		}
		if (CHANGES_MEMORY.has(event ?? command ?? "")) this.runs.noteChange(this);
	}
}

export class Runs {
	latest: Run | undefined;
	private readonly changed = new EventEmitter<void>();
	/** The latest run has moved, or there is a later one. */
	readonly onDidChange = this.changed.event;

	/** The run for a new session. */
	connect(launch: Launch, client: Client): Run {
		const ended = this.latest?.client ? undefined : this.latest;
		const run = (launch.reopenAt && ended) || new Run(launch, this);
		run.launch = launch;
		run.client = client;
		return run;
	}

	noteStart(run: Run): void {
		if (this.latest !== run && !this.latest?.client) this.latest?.dispose();
		this.latest = run;
		this.changed.fire();
	}

	noteChange(run: Run): void {
		if (run === this.latest) this.changed.fire();
	}

	dispose(): void {
		this.latest?.dispose();
	}
}
