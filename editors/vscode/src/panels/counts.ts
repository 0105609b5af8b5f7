// How often each line ran, in the margin of its editor.
import {
	type DecorationOptions,
	OverviewRulerLane,
	Range,
	type TextDocument,
	ThemeColor,
	window,
} from "vscode";
import type { LineCount } from "../../../../web/generated/LineCount";
import { grouped } from "../../../../web/src/draw/numbers";
import { nameOf } from "../files";

const WARNING = new ThemeColor("editorWarning.foreground");
const QUIET = new ThemeColor("editorLineNumber.foreground");
/** A plain space would be dropped. */
const PADDING = "\u00a0";

const labelOf = (count: number): string =>
	count === 0 ? "never" : `${grouped(count)}×`;

const startOf = (line: number) => new Range(line - 1, 0, line - 1, 0);

/** Every line has a label, if only an empty one, so that the program's columns stay in line. */
function labels(document: TextDocument, counts: LineCount[]) {
	const byLine = new Map(counts.map(({ line, count }) => [line, count]));
	const width = counts.reduce(
		(widest, { count }) => Math.max(widest, labelOf(count).length),
		0,
	);

	const all: DecorationOptions[] = [];
	for (let line = 1; line <= document.lineCount; line++) {
		const count = byLine.get(line);
		const label = count === undefined ? "" : labelOf(count);
		const before = {
			contentText: label.padStart(width, PADDING),
			color: count === 0 ? WARNING : QUIET,
		};
		all.push({ range: startOf(line), renderOptions: { before } });
	}
	return all;
}

export class Counts {
	private readonly margin = window.createTextEditorDecorationType({
		before: { margin: "0 1.5em 0 0" },
	});
	private readonly unreached = window.createTextEditorDecorationType({
		overviewRulerColor: WARNING,
		overviewRulerLane: OverviewRulerLane.Left,
	});

	/** Takes away any others. */
	show(program: string, counts: LineCount[]): void {
		for (const editor of window.visibleTextEditors) {
			const { document } = editor;
			// The counts of object code are those of its disassembly's lines.
			const isItsSource =
				nameOf(document.uri) === program && document.languageId === "pep9";
			const own = isItsSource ? counts : [];

			const never = own.filter(({ count }) => count === 0);
			const ranges = never.map(({ line }) => startOf(line));
			editor.setDecorations(this.unreached, ranges);
			const shown = own.length > 0 ? labels(document, own) : [];
			editor.setDecorations(this.margin, shown);
		}
	}

	clear(): void {
		this.show("", []);
	}
}
