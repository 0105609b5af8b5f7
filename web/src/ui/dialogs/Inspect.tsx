// What a click on a value offers.
import type { JSX } from "preact";
import type { Subject } from "../../state/layout";
import { usePage } from "../page";
import { Button } from "../parts/Button";
import { Field, useReading } from "../parts/fields";
import { closeDialog, Modal } from "../parts/Modal";

interface Props {
	subject: Subject;
	anchor: DOMRect;
}

export function Inspect({ subject, anchor }: Props): JSX.Element {
	const page = usePage();
	const { motions, run } = page;
	const { title, value, where } = subject;
	const isNumber = where.to === "register" || where.size <= 2;
	const reading = useReading(async (text) => {
		const [watch] = (await run.look({ watches: [text], towers: false }))
			.watches;
		if (!watch || watch.failed) throw new Error(watch?.value);
		return `This is ${watch.value}.`;
	});

	function askWho(): void {
		closeDialog(page);
		motions.travel(where);
	}

	return (
		<Modal
			title={title}
			anchor={anchor}
			action={isNumber ? "Set" : undefined}
			onSubmit={(field) => motions.assign(subject, field("value"))}
		>
			<Button class="primary" onClick={askWho}>
				Who wrote this?
			</Button>
			{isNumber ? (
				<>
					<Field
						label="Value"
						name="value"
						value={value}
						onInput={reading.onInput}
					/>
					{reading.note}
				</>
			) : (
				<pre>{value}</pre>
			)}
		</Modal>
	);
}
