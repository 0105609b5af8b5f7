// The one dialog that is open.
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { MicroSettings } from "../microcode/Settings";
import { usePage } from "../page";
import { Condition, RenameSymbol } from "./editing";
import { NewFile, RenameFile } from "./files";
import { HandIn } from "./HandIn";
import { Inspect } from "./Inspect";
import { Settings } from "./Settings";
import { Share } from "./Share";
import { InBinary, Symbols } from "./tables";

export function Dialogs(): JSX.Element | null {
	const { layout, files, kinds } = usePage();
	const dialog = layout.dialog.value;
	const hasFile = dialog !== undefined && "file" in dialog;
	const file = hasFile ? files.withId(dialog.file) : undefined;

	// Another tab may delete the file.
	const isOrphan = hasFile && !file;
	useEffect(() => {
		if (isOrphan) layout.open(undefined);
	}, [isOrphan]);

	switch (dialog?.is) {
		case "new":
			return <NewFile />;
		case "renameSymbol":
			return <RenameSymbol />;
		case "inspect":
			return <Inspect subject={dialog.subject} anchor={dialog.anchor} />;
		case "condition":
			return <Condition file={dialog.file} line={dialog.line} />;
		case "renameFile":
			return file ? <RenameFile file={file} /> : null;
		case "settings":
			if (file && kinds.of(file) === "microcode")
				return <MicroSettings file={file} />;
			return file ? <Settings file={file} /> : null;
		case "share":
			return file ? <Share file={file} /> : null;
		case "symbols":
			return file ? <Symbols file={file} /> : null;
		case "binary":
			return file ? <InBinary file={file} /> : null;
		case "handIn":
			return file ? <HandIn file={file} /> : null;
		case undefined:
			return null;
	}
}
