// The page's side of one desk, which has a core and a worker to itself.
import type { DeskReply } from "../../generated/DeskReply";
import type { DeskRequest } from "../../generated/DeskRequest";
import type { Refusal } from "../../generated/Refusal";
import { Closed, type CoreLink, type StartCore } from "../core/connection";
import type { FromWorker } from "../core/host";
import type { GivenFile } from "./format";
import { inDesksWords } from "./wording";

type ReplyTo<Ask extends DeskRequest["ask"]> = Extract<
	DeskReply,
	{ ask: Ask }
>["answer"];

interface Waiter {
	resolve(answer: never): void;
	reject(error: Error): void;
}

export class Refused extends Error {
	constructor(readonly refusal: Refusal) {
		const { message, help } = refusal;
		super(inDesksWords(help === null ? message : `${message} (${help})`));
	}
}

/** Gives the name by which the core knows it. The folder keeps apart files of one name. */
export function storeIn(
	link: DeskLink,
	folder: string,
	{ name, bytes }: GivenFile,
): string {
	link.store(`${folder}/${name}`, bytes);
	return `${folder}/${name}`;
}

export class DeskLink {
	private readonly core: CoreLink;
	/** Requests are answered in order. */
	private readonly waiting: Waiter[] = [];
	private ending: Error | undefined;
	private onClose = () => {};
	readonly closed = new Promise<void>((resolve) => {
		this.onClose = resolve;
	});

	constructor(private readonly startCore: StartCore) {
		this.core = startCore((message) => this.receive(message));
	}

	another(): DeskLink {
		return new DeskLink(this.startCore);
	}

	store(name: string, bytes: Uint8Array): void {
		this.core.send({ to: "store", name, bytes });
	}

	ask<Request extends DeskRequest>(
		request: Request,
	): Promise<ReplyTo<Request["ask"]>> {
		if (this.ending) return Promise.reject(this.ending);
		this.core.send({ to: "desk", text: JSON.stringify(request) });
		return new Promise((resolve, reject) =>
			this.waiting.push({ resolve, reject }),
		);
	}

	close(ending: Error = new Closed()): void {
		this.ending = ending;
		this.core.end();
		this.onClose();
		for (const waiter of this.waiting.splice(0)) waiter.reject(ending);
	}

	private receive({ from, text }: FromWorker): void {
		if (from === "crash") {
			this.close(
				new Error(
					`the grader stopped working (${text}). Your marks are kept. Reload the page.`,
				),
			);
			return;
		}

		const reply: DeskReply = JSON.parse(text);
		const waiter = this.waiting.shift();
		if (reply.ask === "refusal") waiter?.reject(new Refused(reply.answer));
		else waiter?.resolve(reply.answer as never);
	}
}
