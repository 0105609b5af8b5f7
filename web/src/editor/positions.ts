// Between the language server's places and the editor's. Both count UTF-16 units.
import type { ChangeSpec, Text } from "@codemirror/state";
import type {
	Position,
	Range,
	TextEdit,
	WorkspaceEdit,
} from "vscode-languageserver-types";

export function offsetOf(doc: Text, { line, character }: Position): number {
	if (line >= doc.lines) return doc.length;
	const { from, to } = doc.line(line + 1);
	return Math.min(from + character, to);
}

export function positionOf(doc: Text, offset: number): Position {
	const { number, from } = doc.lineAt(offset);
	return { line: number - 1, character: offset - from };
}

export const spanOf = (
	doc: Text,
	{ start, end }: Range,
): { from: number; to: number } => ({
	from: offsetOf(doc, start),
	to: offsetOf(doc, end),
});

export function changesOf(
	doc: Text,
	edit: TextEdit[] | WorkspaceEdit | null | undefined,
): ChangeSpec {
	const edits = Array.isArray(edit)
		? edit
		: Object.values(edit?.changes ?? {}).flat();
	return edits.map(({ range, newText }) => ({
		...spanOf(doc, range),
		insert: newText,
	}));
}
