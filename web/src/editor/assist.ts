// The language server's answers, as the editor's tooltips and commands.
import {
	autocompletion,
	type CompletionContext,
	type CompletionResult,
} from "@codemirror/autocomplete";
import { isolateHistory } from "@codemirror/commands";
import type { Diagnostic } from "@codemirror/lint";
import type { Extension, Text } from "@codemirror/state";
import { EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";
import type * as lsp from "vscode-languageserver-types";
import { counted } from "../draw/numbers";
import type { Findings } from "../state/analysis";
import type { LanguageServer } from "../state/languageServer";
import type { Notices } from "../state/notices";
import { forThePage } from "../state/wording";
import { changesOf, offsetOf, positionOf, spanOf } from "./positions";

const SEVERITIES = ["error", "error", "warning", "info", "hint"] as const;

export const severityOf = ({ severity }: lsp.Diagnostic) =>
	SEVERITIES[severity ?? 1];

export const messageOf = ({ message }: lsp.Diagnostic): string =>
	forThePage(String(message));

const cursorOf = ({ state }: EditorView): lsp.Position =>
	positionOf(state.doc, state.selection.main.head);

export function reveal(view: EditorView, anchor: number, head = anchor): void {
	view.dispatch({
		selection: { anchor, head },
		effects: EditorView.scrollIntoView(anchor, { y: "center" }),
	});
	view.focus();
}

/** `text` is what the fix was made for. */
export function applyFix(
	view: EditorView,
	text: string,
	fix: lsp.CodeAction,
): void {
	const { doc } = view.state;
	if (doc.toString() === text)
		view.dispatch({
			changes: changesOf(doc, fix.edit),
			// It is one undo, however soon it follows a key.
			annotations: isolateHistory.of("full"),
			scrollIntoView: true,
		});
	view.focus();
}

export function underlines(doc: Text, found: Findings): Diagnostic[] {
	return found.problems.map(({ diagnostic, fixes }) => ({
		...spanOf(doc, diagnostic.range),
		severity: severityOf(diagnostic),
		message: messageOf(diagnostic),
		actions: fixes.map((fix) => ({
			name: fix.title,
			apply: (view) => applyFix(view, found.file.text, fix),
		})),
	}));
}

export class Assistant {
	constructor(
		private readonly server: LanguageServer,
		private readonly notices: Notices,
	) {}

	extension(): Extension {
		const onClick = (event: MouseEvent, view: EditorView) => {
			if (event.ctrlKey || event.metaKey)
				this.goToDefinition(view).catch(this.notices.report);
		};

		return [
			hoverTooltip(({ state }, offset) => this.hover(state.doc, offset)),
			autocompletion({
				override: [(context) => this.complete(context)],
				icons: false,
				// Enter must start a new line after `LDWA 5,s`, not turn it into `sf`.
				selectOnOpen: false,
			}),
			EditorView.domEventHandlers({ click: onClick }),
		];
	}

	async goToDefinition(view: EditorView): Promise<void> {
		const found = await this.server.request<lsp.Location>(
			"textDocument/definition",
			{ position: cursorOf(view) },
		);
		if (!found) {
			this.notices.tell("Put the cursor on a symbol that this file defines.");
			return;
		}

		const { from, to } = spanOf(view.state.doc, found.range);
		reveal(view, from, to);
	}

	format(view: EditorView): Promise<void> {
		return this.edit(view, "textDocument/formatting", {});
	}

	renameSymbol(view: EditorView, newName: string): Promise<void> {
		const position = cursorOf(view);
		return this.edit(view, "textDocument/rename", { position, newName });
	}

	/** Renumbers the frame at the cursor, or writes the missing trace tags. */
	async rewrite(view: EditorView, part: "frame" | "tags"): Promise<void> {
		const { doc } = view.state;
		const cursor = cursorOf(view);
		const actions = await this.server.request<lsp.CodeAction[]>(
			"textDocument/codeAction",
			{
				range: { start: cursor, end: cursor },
				context: { only: [`refactor.rewrite.${part}`] },
			},
		);
		const action = actions?.[0];
		if (!action || view.state.doc !== doc) return;

		const topic = "rewriting";
		if (action.disabled) {
			const words = `Nothing was changed: ${action.disabled.reason}.`;
			this.notices.tell(words, { topic, isError: true });
			return;
		}

		applyFix(view, doc.toString(), action);
		// Some of them may be out of sight.
		const edits = Object.values(action.edit?.changes ?? {}).flat();
		const lines = new Set(edits.map(({ range }) => range.start.line));
		this.notices.tell(`Changed ${counted(lines.size, "line")}.`, { topic });
	}

	private async edit(
		view: EditorView,
		method: string,
		params: object,
	): Promise<void> {
		const { doc } = view.state;
		const edits = await this.server.request<lsp.TextEdit[] | lsp.WorkspaceEdit>(
			method,
			params,
		);
		if (view.state.doc === doc)
			view.dispatch({ changes: changesOf(doc, edits) });
	}

	private async hover(doc: Text, offset: number): Promise<Tooltip | null> {
		const position = positionOf(doc, offset);
		const found = await this.server
			.request<lsp.Hover>("textDocument/hover", { position })
			.catch(() => null);
		if (!found?.range) return null;

		const { from, to } = spanOf(doc, found.range);
		const dom = document.createElement("pre");
		dom.className = "hover";
		dom.textContent = (found.contents as lsp.MarkupContent).value;
		return { pos: from, end: to, create: () => ({ dom }) };
	}

	private async complete({
		state: { doc },
		pos,
		explicit,
	}: CompletionContext): Promise<CompletionResult | null> {
		const isInWord = /[\w,.#=]/.test(doc.sliceString(pos - 1, pos));
		if (!explicit && !isInWord) return null;

		const position = positionOf(doc, pos);
		const items = await this.server
			.request<lsp.CompletionItem[]>("textDocument/completion", { position })
			.catch(() => null);
		const edit = items?.[0]?.textEdit;
		if (!items || !edit || !("range" in edit)) return null;

		// Nearly every line ends in a whole word, where an open list would take the arrows.
		const from = offsetOf(doc, edit.range.start);
		const typed = doc.sliceString(from, pos).toLowerCase();
		const isWhole = items.some(({ label }) => label.toLowerCase() === typed);
		if (isWhole && !explicit) return null;

		return {
			from,
			options: items.map(({ label, detail }) => ({ label, detail })),
		};
	}
}
