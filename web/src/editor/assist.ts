// The language server's answers, as the editor's tooltips and commands.
import {
	autocompletion,
	type CompletionContext,
	type CompletionResult,
} from "@codemirror/autocomplete";
import type { Diagnostic } from "@codemirror/lint";
import type { Extension, Text } from "@codemirror/state";
import { EditorView, hoverTooltip } from "@codemirror/view";
import type * as lsp from "vscode-languageserver-types";
import { type Problem, request } from "../state/language";
import { report, tell } from "../state/notices";
import { changesOf, offsetOf, positionOf, spanOf } from "./positions";

const at = (doc: Text, offset: number) => ({
	position: positionOf(doc, offset),
});
const atCursor = ({ state }: EditorView) =>
	at(state.doc, state.selection.main.head);
const SEVERITIES = ["error", "error", "warning", "info", "hint"] as const;

export const severityOf = ({ severity }: lsp.Diagnostic) =>
	SEVERITIES[severity ?? 1];

const hover = hoverTooltip(async ({ state: { doc } }, offset) => {
	const found = await request<lsp.Hover>(
		"textDocument/hover",
		at(doc, offset),
	).catch(() => null);
	if (!found?.range) return null;
	const { from, to } = spanOf(doc, found.range);
	const textContent = (found.contents as lsp.MarkupContent).value;
	const dom = Object.assign(document.createElement("pre"), {
		className: "hover",
		textContent,
	});
	return { pos: from, end: to, create: () => ({ dom }) };
});

async function complete({
	state: { doc },
	pos,
	explicit,
}: CompletionContext): Promise<CompletionResult | null> {
	if (!explicit && !/[\w,.#]/.test(doc.sliceString(pos - 1, pos))) return null;
	const items = await request<lsp.CompletionItem[]>(
		"textDocument/completion",
		at(doc, pos),
	).catch(() => null);
	const edit = items?.[0]?.textEdit;
	if (!items || !edit || !("range" in edit)) return null;
	return {
		from: offsetOf(doc, edit.range.start),
		options: items.map(({ label, detail }) => ({ label, detail })),
	};
}

export function reveal(view: EditorView, anchor: number, head = anchor): void {
	view.dispatch({
		selection: { anchor, head },
		effects: EditorView.scrollIntoView(anchor, { y: "center" }),
	});
	view.focus();
}

export async function goToDefinition(view: EditorView): Promise<void> {
	const found = await request<lsp.Location>(
		"textDocument/definition",
		atCursor(view),
	);
	if (!found) return tell("Put the cursor on a symbol that this file defines.");
	const { from, to } = spanOf(view.state.doc, found.range);
	reveal(view, from, to);
}

async function edit(
	view: EditorView,
	method: string,
	params: object,
): Promise<void> {
	const { doc } = view.state;
	const edits = await request<lsp.TextEdit[] | lsp.WorkspaceEdit>(
		method,
		params,
	);
	if (view.state.doc === doc) view.dispatch({ changes: changesOf(doc, edits) });
}

export const format = (view: EditorView): Promise<void> =>
	edit(view, "textDocument/formatting", {});

export const renameSymbol = (
	view: EditorView,
	newName: string,
): Promise<void> =>
	edit(view, "textDocument/rename", { ...atCursor(view), newName });

/** `text` is what the fix was made for. */
export function applyFix(
	view: EditorView,
	text: string,
	fix: lsp.CodeAction,
): void {
	const { doc } = view.state;
	if (doc.toString() === text)
		view.dispatch({ changes: changesOf(doc, fix.edit), scrollIntoView: true });
	view.focus();
}

export function underlines(
	doc: Text,
	text: string,
	problems: Problem[],
): Diagnostic[] {
	return problems.map(({ diagnostic, fixes }) => ({
		...spanOf(doc, diagnostic.range),
		severity: severityOf(diagnostic),
		message: String(diagnostic.message),
		actions: fixes.map((fix) => ({
			name: fix.title,
			apply: (view) => applyFix(view, text, fix),
		})),
	}));
}

export const assistance: Extension = [
	hover,
	// Enter must start a new line after `LDWA 5,s`, not turn it into `sf`.
	autocompletion({ override: [complete], icons: false, selectOnOpen: false }),
	EditorView.domEventHandlers({
		click(event, view) {
			if (event.ctrlKey || event.metaKey) goToDefinition(view).catch(report);
		},
	}),
];
