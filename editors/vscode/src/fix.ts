// Auto Fix, in a form that cannot be lost.
//
// VS Code's own shares one slot with the light bulb. While it waits for the
// answer, it is dropped without a word if the bulb's turn comes, which follows
// each move of the cursor, or if any extension registers for code actions, as
// several do in the first seconds. The second also ends a request through
// `vscode.executeCodeActionProvider`. So its key runs this in a Pep/9 file, which
// asks the server itself.
import { window, workspace } from "vscode";
import {
	type CodeAction,
	CodeActionKind,
	CodeActionRequest,
	type LanguageClient,
} from "vscode-languageclient/node";

async function choose(fixes: CodeAction[]): Promise<CodeAction | undefined> {
	if (fixes.length === 0)
		window.showInformationMessage("There is no fix for this line.");
	if (fixes.length <= 1) return fixes[0];

	const choices = fixes.map((fix) => ({ label: fix.title, fix }));
	return (await window.showQuickPick(choices))?.fix;
}

export async function autoFix(client: LanguageClient): Promise<void> {
	const editor = window.activeTextEditor;
	if (!editor) return;
	const { document, selection } = editor;
	const { version } = document;

	const toServer = client.code2ProtocolConverter;
	const answer = await client.sendRequest(CodeActionRequest.type, {
		textDocument: toServer.asTextDocumentIdentifier(document),
		range: toServer.asRange(selection),
		context: { diagnostics: [], only: [CodeActionKind.QuickFix] },
	});
	const offered = (answer ?? []) as CodeAction[];
	const fix = await choose(offered.filter(({ isPreferred }) => isPreferred));
	if (!fix?.edit) return;
	const edit = await client.protocol2CodeConverter.asWorkspaceEdit(fix.edit);

	// A fix's positions are those of the text that it was made for.
	if (document.version !== version)
		throw new Error("The text changed before the fix came. Ask for it again.");
	await workspace.applyEdit(edit);
}
