// What a click on a value offers.
import type { JSX } from "preact";
import { dialog, type Subject } from "../state/layout";
import { assign, travel } from "../state/motions";
import { close, Field, Modal } from "./Modal";

export function inspect(
	subject: Omit<Subject, "anchor">,
	anchor: DOMRect,
): void {
	dialog.value = { is: "inspect", subject: { ...subject, anchor } };
}

export function Inspect({ subject }: { subject: Subject }): JSX.Element {
	const { title, value, where, anchor } = subject;
	const isNumber = where.to === "register" || where.size <= 2;
	function askWho(): void {
		close();
		travel(where);
	}
	return (
		<Modal
			title={title}
			anchor={anchor}
			action={isNumber ? "Set" : undefined}
			onSubmit={(field) => assign(subject, field("value"))}
		>
			<button type="button" class="primary" onClick={askWho}>
				Who wrote this?
			</button>
			{isNumber ? (
				<Field label="Value" name="value" value={value} />
			) : (
				<pre>{value}</pre>
			)}
			{isNumber && <p class="quiet">Write 65, 0x41 or 'A'.</p>}
		</Modal>
	);
}
