// Of a program's settings, the one that microcode has.
import type { JSX } from "preact";
import type { WorkFile } from "../../state/format";
import { usePage } from "../page";
import { type Fields, Modal } from "../parts/Modal";

export function MicroSettings({ file }: { file: WorkFile }): JSX.Element {
	const { files } = usePage();
	const { id, name, settings } = file;
	const save = (field: Fields) =>
		files.change(id, {
			settings: { ...settings, quirks: field("quirks") !== "" },
		});

	return (
		<Modal title={`Settings of ${name}`} action="Save" onSubmit={save}>
			<label>
				<input type="checkbox" name="quirks" defaultChecked={settings.quirks} />{" "}
				Quirks: repeat the three faults of Pep9CPU
			</label>
		</Modal>
	);
}
