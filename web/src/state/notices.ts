// Messages to the user, one for each topic.
import { signal } from "@preact/signals";
import { Closed } from "../core/connection";
import { reasonOf } from "./wording";

export interface Notice {
	topic: string;
	text: string;
	isError?: boolean;
	action?: { label: string; run(): void };
}

const SHOWN_MS = 6000;

export class Notices {
	readonly all = signal<Notice[]>([]);

	/** Errors and offers stay until they are dismissed. */
	tell(text: string, more: Partial<Notice> = {}): void {
		const notice = { topic: "news", text, ...more };
		this.all.value = [...this.without(notice.topic), notice];
		if (notice.isError || notice.action) return;

		setTimeout(() => {
			if (this.all.peek().includes(notice)) this.dismiss(notice.topic);
		}, SHOWN_MS);
	}

	/** A core that has gone is reported once, by whoever saw it go. */
	readonly report = (error: unknown): void => {
		if (error instanceof Closed) return;
		this.tell(reasonOf(error), { topic: "failure", isError: true });
	};

	dismiss(topic: string): void {
		const kept = this.without(topic);
		if (kept.length < this.all.peek().length) this.all.value = kept;
	}

	private without(topic: string): Notice[] {
		return this.all.peek().filter((notice) => notice.topic !== topic);
	}
}
