// The worker's side: hands messages to the core, and runs a motion in slices between them.

import type { Answer } from "../../generated/Answer";
import { Core, initSync } from "../../generated/core";
import type { Question } from "../../generated/Question";

export type AnswerTo<Ask extends Question["ask"]> = Extract<
	Answer,
	{ ask: Ask }
>["answer"];
export type Channel = "language" | "debug" | "ask" | "desk";
export type ToWorker =
	| { to: "start"; module: WebAssembly.Module }
	| { to: "store"; name: string; bytes: Uint8Array | undefined }
	| { to: Channel; text: string };
export type FromWorker = { from: Channel | "crash"; text: string };

/** How long a motion may run before messages get their turn. */
const SLICE_MS = 8;

/** `later` must call back as soon as the waiting messages have been handled. */
export function host(
	post: (message: FromWorker) => void,
	later: (work: () => void) => void,
) {
	let core: Core;
	let isScheduled = false;

	function postAll(from: Channel, texts: string[]): void {
		for (const text of texts) post({ from, text });
	}

	function guarded(work: () => void): void {
		try {
			work();
			if (isScheduled || !core.is_busy()) return;
			isScheduled = true;
			later(() => guarded(slice));
		} catch (error) {
			post({ from: "crash", text: String(error) });
		}
	}

	function slice(): void {
		isScheduled = false;
		const end = performance.now() + SLICE_MS;
		while (core.is_busy() && performance.now() < end)
			postAll("debug", core.tick());
	}

	/** A motion gets its first tick at once, so a single step is over before the next message. */
	function debug(request: string): void {
		const wasBusy = core.is_busy();
		postAll("debug", core.debug(request));
		if (!wasBusy && core.is_busy()) postAll("debug", core.tick());
	}

	return (message: ToWorker): void =>
		guarded(() => {
			if (message.to === "start") {
				initSync({ module: message.module });
				core = new Core();
			} else if (message.to === "store")
				core.store(message.name, message.bytes);
			else if (message.to === "ask") postAll("ask", [core.ask(message.text)]);
			else if (message.to === "debug") debug(message.text);
			else postAll(message.to, core[message.to](message.text));
		});
}
