// The dialogs that name a file.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Example } from "../../../generated/Example";
import type { Files } from "../../state/files";
import { nameFault, newFile, type WorkFile } from "../../state/format";
import { UNTITLED } from "../../state/names";
import { usePage } from "../page";
import { Button } from "../parts/Button";
import { Field } from "../parts/fields";
import { closeDialog, Modal } from "../parts/Modal";

/** A name with no ending gets `ending`. Throws if it cannot be used. */
function checkedName(files: Files, typed: string, ending = "pep"): string {
	const trimmed = typed.trim();
	const fault = nameFault(trimmed);
	if (fault) throw new Error(fault);

	const name = trimmed.includes(".") ? trimmed : `${trimmed}.${ending}`;
	const tooLong = nameFault(name);
	if (tooLong) throw new Error(tooLong);
	if (files.isTaken(name))
		throw new Error(`There is a file named ${name} already.`);
	return name;
}

export function NewFile(): JSX.Element {
	const page = usePage();
	const { core, files, exchange, layout, notices, editor } = page;
	const [examples, setExamples] = useState<Example[]>([]);
	useEffect(() => {
		core.connection.ask({ ask: "examples" }).then(setExamples, notices.report);
	}, []);

	function goToEditor(): void {
		closeDialog(page);
		layout.column.value = "Source";
		editor.source.focus();
	}

	function create(typed: string): void {
		const name = typed === "" ? UNTITLED : checkedName(files, typed);
		files.show(files.add(newFile(name, "")));
		goToEditor();
	}

	async function openExample(example: Example): Promise<void> {
		await exchange.openExample(example).catch(notices.report);
		goToEditor();
	}

	return (
		<Modal
			title="New file"
			action="Create"
			onSubmit={(field) => create(field("name"))}
		>
			<Field label="Name" name="name" hint={UNTITLED} />
			<p class="quiet">
				End the name with .pepo for object code, .pepcpu for microcode, or .toml
				for tests. Or start from an example:
			</p>
			<div class="examples">
				{examples.map((example) => (
					<Button key={example.name} onClick={() => openExample(example)}>
						<b>{example.name}</b> {example.summary}
					</Button>
				))}
			</div>
		</Modal>
	);
}

export function RenameFile({ file }: { file: WorkFile }): JSX.Element {
	const { files, kinds } = usePage();
	const ending = kinds.of(file) === "microcode" ? "pepcpu" : "pep";
	function rename(typed: string): void {
		if (typed.trim() !== file.name)
			files.rename(file, checkedName(files, typed, ending));
	}

	return (
		<Modal
			title="Rename file"
			action="Rename"
			onSubmit={(field) => rename(field("name"))}
		>
			<Field label="Name" name="name" value={file.name} />
		</Modal>
	);
}
