// The dialogs of the Edit menu.
import type { JSX } from "preact";
import type { FileId } from "../../state/format";
import { usePage } from "../page";
import { Field, NUMBER_RULE } from "../parts/fields";
import { Modal } from "../parts/Modal";

export function RenameSymbol(): JSX.Element {
	const { source, assistant } = usePage().editor;
	const { state } = source;
	const word = state.wordAt(state.selection.main.head);
	const name = word ? state.sliceDoc(word.from, word.to) : "";

	return (
		<Modal
			title="Rename symbol"
			action="Rename"
			onSubmit={(field) => assistant.renameSymbol(source, field("name").trim())}
		>
			<Field label="New name" name="name" value={name} />
		</Modal>
	);
}

export function Condition(props: { file: FileId; line: number }): JSX.Element {
	const { breakpoints } = usePage();
	const { file, line } = props;
	const set = (condition: string) => breakpoints.set(file, { line, condition });

	return (
		<Modal
			title={`Breakpoint on line ${line}`}
			action="Set"
			onSubmit={(field) => set(field("if").trim())}
		>
			<Field
				label="Condition"
				name="if"
				value={breakpoints.at(file, line)?.condition}
				hint="n == 3 && $x > 0"
			/>
			<p class="quiet">{NUMBER_RULE}</p>
		</Modal>
	);
}
