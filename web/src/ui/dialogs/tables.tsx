// Two other views of the file that is shown: its symbols, and its bytes as bits.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { SymbolRow } from "../../../generated/SymbolRow";
import type { WorkFile } from "../../state/format";
import { forThePage, reasonOf } from "../../state/wording";
import { usePage } from "../page";
import { Button } from "../parts/Button";
import { Fault } from "../parts/fields";
import { closeDialog, Modal } from "../parts/Modal";
import { SCROLLABLE } from "../parts/prose";

/** The core's answer about `file` as it is now. */
function useAbout<T>(file: WorkFile, ask: () => Promise<T>) {
	const { core, files } = usePage();
	const [found, setFound] = useState<{ answer?: T; fault?: string }>({});

	useEffect(() => {
		core.connection.store(files.all.value);
		ask().then(
			(answer) => setFound({ answer }),
			(error) => setFound({ fault: forThePage(reasonOf(error)) }),
		);
	}, [file]);
	return found;
}

function Row({ row }: { row: SymbolRow }): JSX.Element {
	const page = usePage();
	const { name, line, value, kind, holds, uses } = row;

	const link = (to: number, text: string) => (
		<Button
			key={to}
			class="link"
			title={`Go to line ${to}`}
			onClick={() => {
				closeDialog(page);
				page.editor.goToLine(to);
			}}
		>
			{text}
		</Button>
	);

	return (
		<tr>
			<th scope="row" class="notation">
				{line === null ? name : link(line, name)}
			</th>
			<td class="notation">{value}</td>
			<td>{kind}</td>
			<td>{holds}</td>
			<td class="uses">
				{uses.length === 0 ? "none" : uses.map((use) => link(use, String(use)))}
			</td>
		</tr>
	);
}

export function Symbols({ file }: { file: WorkFile }): JSX.Element {
	const { core } = usePage();
	const { name, settings } = file;
	const { answer, fault } = useAbout(file, () =>
		core.connection.ask({ ask: "symbols", file: name, settings }),
	);

	return (
		<Modal title="Symbol table">
			<Fault text={fault} />
			{answer?.length === 0 && <p>{name} has no symbols.</p>}
			{answer && answer.length > 0 && (
				<table class="symbols">
					<thead>
						<tr>
							{["Symbol", "Value", "Kind", "Type", "Used on lines"].map(
								(it) => (
									<th key={it}>{it}</th>
								),
							)}
						</tr>
					</thead>
					<tbody>
						{answer.map((row) => (
							<Row key={row.name} row={row} />
						))}
					</tbody>
				</table>
			)}
		</Modal>
	);
}

export function InBinary({ file }: { file: WorkFile }): JSX.Element {
	const { core } = usePage();
	const { name, settings } = file;
	const { answer, fault } = useAbout(file, () =>
		core.connection.ask({ ask: "binary", file: name, settings }),
	);

	return (
		<Modal title="Object code in binary">
			<Fault text={fault} />
			<pre {...SCROLLABLE}>{answer}</pre>
		</Modal>
	);
}
