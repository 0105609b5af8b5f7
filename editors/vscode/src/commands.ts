import { debug, Uri, window, workspace } from "vscode";
import { ask, nameOf, settings } from "./core";

async function write(
	part: "object" | "listing",
	extension: string,
): Promise<void> {
	const source = window.activeTextEditor?.document;
	if (!source || source.isUntitled)
		throw new Error("Save the program first, so that its output has a place.");
	const [file, given] = [nameOf(source.uri), settings()];
	const built = await ask(
		{ ask: "build", file, settings: given },
		file,
		given.os,
	);
	const target = source.uri.with({
		path: source.uri.path.replace(/(\.pep)?$/i, extension),
	});
	const [name, bytes] = [
		workspace.asRelativePath(target),
		Buffer.from(built[part]),
	];
	const old = await workspace.fs
		.readFile(target)
		.then(undefined, () => undefined);
	// Object code may have been typed by hand.
	if (
		old &&
		!bytes.equals(old) &&
		!(await window.showWarningMessage(
			`Replace ${name}?`,
			{ modal: true },
			"Replace",
		))
	)
		return;
	await workspace.fs.writeFile(target, bytes);
	window.showInformationMessage(`Wrote ${name}.`);
}

async function openExample(): Promise<void> {
	const examples = await ask({ ask: "examples" });
	const chosen = await window.showQuickPick(
		examples.map((it) => ({ ...it, label: it.name, description: it.summary })),
	);
	if (!chosen) return;
	await window.showTextDocument(
		await workspace.openTextDocument({
			language: "pep9",
			content: chosen.text,
		}),
	);
}

function launch(noDebug: boolean, file: unknown): Thenable<boolean> {
	const program = file instanceof Uri ? nameOf(file) : undefined;
	const configuration = {
		type: "pep9",
		request: "launch",
		name: "Pep/9",
		program,
		stopOnEntry: !noDebug,
	};
	return debug.startDebugging(undefined, configuration, {
		noDebug,
		suppressSaveBeforeStart: true,
	});
}

export const COMMANDS: Record<string, (file?: unknown) => unknown> = {
	"pep9.run": (file) => launch(true, file),
	"pep9.debug": (file) => launch(false, file),
	"pep9.writeObject": () => write("object", ".pepo"),
	"pep9.writeListing": () => write("listing", ".pepl"),
	"pep9.openExample": openExample,
};
