// Closes the list of completions once the word is whole, or it would take the arrows after every `,s`.
import {
	type CancellationToken,
	type CompletionContext,
	CompletionList,
	CompletionTriggerKind,
	type Position,
	type TextDocument,
} from "vscode";
import type { ProvideCompletionItemsSignature } from "vscode-languageclient/node";

export async function provideCompletionItem(
	document: TextDocument,
	position: Position,
	context: CompletionContext,
	token: CancellationToken,
	askServer: ProvideCompletionItemsSignature,
): Promise<CompletionList> {
	const found = await askServer(document, position, context, token);
	const items = Array.isArray(found) ? found : (found?.items ?? []);

	const before = document.lineAt(position).text.slice(0, position.character);
	const typed = /\.?\w*$/.exec(before)?.[0].toLowerCase();
	const isWhole = items.some(
		({ label }) => String(label).toLowerCase() === typed,
	);
	// A list that is only now opening may have been asked for with Ctrl+Space.
	const isOpen =
		context.triggerKind ===
		CompletionTriggerKind.TriggerForIncompleteCompletions;
	if (isWhole && isOpen) return new CompletionList([]);

	// Only for an incomplete list does VS Code ask again at each key.
	const isIncomplete = true;
	return new CompletionList(items, isIncomplete);
}
