// Between the core's names for files and VS Code's documents.
import { dirname, normalize, resolve } from "node:path";
import {
	Range,
	type TextDocument,
	Uri,
	ViewColumn,
	window,
	workspace,
} from "vscode";
import { oneSpelling } from "./paths";

const isUntitled = (name: string): boolean => name.startsWith("untitled:");

export function nameOf(uri: Uri): string {
	return uri.scheme === "untitled" ? uri.toString() : oneSpelling(uri.fsPath);
}

export function uriOf(name: string): Uri {
	return isUntitled(name) ? Uri.parse(name) : Uri.file(normalize(name));
}

/** A relative path starts from the workspace folder, or else from the open file's. */
export function absolute(path: string): string {
	if (path === "" || isUntitled(path)) return path;

	const open = window.activeTextEditor?.document.uri;
	const folder =
		(open && workspace.getWorkspaceFolder(open)) ??
		workspace.workspaceFolders?.[0];
	const base = folder?.uri.fsPath ?? dirname(open?.fsPath ?? ".");
	return oneSpelling(resolve(base, path));
}

/** The file in the editor, unless that is something else, such as a pane of output. */
export function shownFile(): string | undefined {
	const uri = window.activeTextEditor?.document.uri;
	const isFile = uri?.scheme === "file" || uri?.scheme === "untitled";
	return isFile ? nameOf(uri) : undefined;
}

function unsaved(name: string): TextDocument | undefined {
	const wanted = nameOf(uriOf(name));
	return workspace.textDocuments.find(
		(open) => (open.isDirty || open.isUntitled) && nameOf(open.uri) === wanted,
	);
}

/** A file as it stands in the editor, or else on disk. Nothing if it cannot be read. */
export async function bytesOf(name: string): Promise<Uint8Array | undefined> {
	const open = unsaved(name);
	if (open) return Buffer.from(open.getText());
	return workspace.fs.readFile(uriOf(name)).then(undefined, () => undefined);
}

/** A file with no name is left alone, since saving it would ask for one. */
export async function save(name: string): Promise<void> {
	if (name !== "" && !isUntitled(name)) await unsaved(name)?.save();
}

/** Shows a file where it is already, or else in the first group, and not over a panel. */
export async function goToLine(name: string, line?: number): Promise<void> {
	const uri = uriOf(name);
	const shown = window.visibleTextEditors.find(
		({ document }) => nameOf(document.uri) === name,
	);
	await window.showTextDocument(uri, {
		viewColumn: shown?.viewColumn ?? ViewColumn.One,
		selection: line ? new Range(line - 1, 0, line - 1, 0) : undefined,
	});
}

export interface Output {
	target: Uri;
	bytes: Buffer;
}

/** A file of that name may be the user's own work, so what differs is not replaced unasked. */
export async function mayWrite(...outputs: Output[]): Promise<boolean> {
	const differing: string[] = [];
	for (const { target, bytes } of outputs) {
		const old = await workspace.fs
			.readFile(target)
			.then(undefined, () => undefined);
		if (old && !bytes.equals(old))
			differing.push(workspace.asRelativePath(target));
	}
	if (differing.length === 0) return true;

	const question = `Replace ${differing.join(" and ")}?`;
	const answer = window.showWarningMessage(
		question,
		{ modal: true },
		"Replace",
	);
	return (await answer) !== undefined;
}
