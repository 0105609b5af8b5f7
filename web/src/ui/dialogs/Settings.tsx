// A program's settings. The core reads the fields, and says which of them is wrong.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { BadField } from "../../../generated/BadField";
import type { SettingsField } from "../../../generated/SettingsField";
import type { WorkFile } from "../../state/format";
import { reasonOf } from "../../state/wording";
import { usePage } from "../page";
import { Fault, Field } from "../parts/fields";
import { type Fields, Modal, STAY } from "../parts/Modal";

function SystemField(props: { file: WorkFile; fault?: string }): JSX.Element {
	const { files, kinds } = usePage();
	const { id, settings } = props.file;
	const others = files.all.value.filter(
		(it) => it.id !== id && kinds.of(it) === "source",
	);
	// One that was deleted stays in the list, or saving would drop it unasked.
	const names = new Set([...others.map(({ name }) => name), settings.os]);
	names.delete("");

	return (
		<div>
			<label class="field">
				Operating system
				<select name="os">
					<option value="">The built-in traps</option>
					{[...names].map((name) => (
						<option key={name} value={name} selected={name === settings.os}>
							{name}
						</option>
					))}
				</select>
			</label>
			<Fault text={props.fault} />
		</div>
	);
}

export function Settings({ file }: { file: WorkFile }): JSX.Element {
	const { core, files } = usePage();
	const { name, checks, settings } = file;
	const [bad, setBad] = useState<BadField>();
	const faultIn = (field: SettingsField) =>
		bad?.field === field ? reasonOf(bad.reason) : undefined;

	async function save(field: Fields): Promise<unknown> {
		const form = {
			os: field("os"),
			traps: field("traps"),
			defines: field("defines"),
			quirks: field("quirks") !== "",
		};
		const { connection } = core;
		connection.store(files.all.value);
		const verdict = await connection.ask({ ask: "settings", file: name, form });
		if (verdict.is === "bad") {
			setBad(verdict);
			return STAY;
		}

		const checks = field("checks") !== "";
		return files.change(file.id, { checks, settings: verdict.options });
	}

	return (
		<Modal title={`Settings of ${name}`} action="Save" onSubmit={save}>
			<label>
				<input type="checkbox" name="checks" defaultChecked={checks} /> Checks:
				stop the run at a mistake
			</label>
			<label>
				<input type="checkbox" name="quirks" defaultChecked={settings.quirks} />{" "}
				Quirks: set flags as the official CPU does
			</label>

			<SystemField file={file} fault={faultIn("os")} />
			<Field
				label="Renamed traps"
				name="traps"
				value={settings.traps.join(" ")}
				hint="NOP0=ASL2 NOP=MULA:i,d,s"
				fault={faultIn("traps")}
			/>
			<Field
				label="Values for .EQUATE symbols"
				name="defines"
				value={settings.defines.join(" ")}
				hint="vertical=0"
				fault={faultIn("defines")}
			/>
		</Modal>
	);
}
