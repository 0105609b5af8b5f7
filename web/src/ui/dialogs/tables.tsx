// Two other views of the file that is shown: its symbols, and its bytes as bits.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { SymbolTable } from "../../draw/SymbolTable";
import type { WorkFile } from "../../state/format";
import { forThePage, reasonOf } from "../../state/wording";
import { usePage } from "../page";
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

export function Symbols({ file }: { file: WorkFile }): JSX.Element {
	const page = usePage();
	const { name, settings } = file;
	const { answer, fault } = useAbout(file, () =>
		page.core.connection.ask({ ask: "symbols", file: name, settings }),
	);

	function goTo(line: number): void {
		closeDialog(page);
		page.editor.goToLine(line);
	}

	return (
		<Modal title="Symbol table">
			<Fault text={fault} />
			{answer && <SymbolTable rows={answer} onGoTo={goTo} />}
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
