// Messages to the user.
import type { JSX } from "preact";
import type { Notice } from "../state/notices";
import { usePage } from "./page";
import { Button } from "./parts/Button";
import { Message } from "./parts/prose";

function Card({ topic, text, isError, action }: Notice): JSX.Element {
	const { notices } = usePage();
	// An error stays until its cause has gone.
	function act(): void {
		action?.run();
		if (!isError) notices.dismiss(topic);
	}

	return (
		<div
			class={isError ? "notice failed" : "notice"}
			role={isError ? "alert" : "status"}
		>
			<Message text={text} />
			{action && (
				<Button class="framed" onClick={act}>
					{action.label}
				</Button>
			)}
			<Button aria-label="Dismiss" onClick={() => notices.dismiss(topic)}>
				×
			</Button>
		</div>
	);
}

export function Notices(): JSX.Element {
	const { notices } = usePage();
	return (
		<div class="notices">
			{notices.all.value.map((notice) => (
				<Card key={notice.topic} {...notice} />
			))}
		</div>
	);
}

/** It comes at the first edit, so it has a strip of its own and covers nothing. */
export function StorageWarning(): JSX.Element | null {
	const { safekeeping, files } = usePage();
	if (!safekeeping.isWarning.value) return null;

	return (
		<aside class="strip" aria-label="Storage">
			<span role="status">
				This browser may clear your files if you stay away for a week. Keep a
				copy.
			</span>
			<Button class="framed" onClick={() => files.exportAll()}>
				Export all files
			</Button>
			<Button aria-label="Dismiss" onClick={() => safekeeping.dismiss()}>
				×
			</Button>
		</aside>
	);
}
