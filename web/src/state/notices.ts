// Messages to the user, one for each topic.
import { signal } from "@preact/signals";
import { Closed } from "../core/connection";

export interface Notice {
	topic: string;
	text: string;
	isError?: boolean;
	action?: { label: string; run(): void };
}

const SHOWN_MS = 6000;

export const notices = signal<Notice[]>([]);

export function dismiss(topic: string): void {
	const kept = notices.peek().filter((notice) => notice.topic !== topic);
	if (kept.length < notices.peek().length) notices.value = kept;
}

/** Errors and offers stay until they are dismissed. */
export function tell(text: string, more: Partial<Notice> = {}): void {
	const notice = { topic: "news", text, ...more };
	notices.value = [
		...notices.peek().filter(({ topic }) => topic !== notice.topic),
		notice,
	];
	if (notice.isError || notice.action) return;
	setTimeout(
		() => notices.peek().includes(notice) && dismiss(notice.topic),
		SHOWN_MS,
	);
}

export function reasonOf(error: unknown): string {
	const text = error instanceof Error ? error.message : String(error);
	return text.charAt(0).toUpperCase() + text.slice(1);
}

export const sentence = (text: unknown): string =>
	reasonOf(text).replace(/[^.?]$/, "$&.");

export function report(error: unknown): void {
	if (!(error instanceof Closed))
		tell(reasonOf(error), { topic: "failure", isError: true });
}
