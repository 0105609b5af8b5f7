// Keeps the marks in the editor in step with the store: colours, problems, breakpoints and the run.
import { setDiagnostics } from "@codemirror/lint";
import type { StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { effect } from "@preact/signals";
import type { FileLine } from "../../generated/FileLine";
import type { WorkFile } from "../state/format";
import type { Store } from "../state/store";
import { underlines } from "./assist";
import type { Editor } from "./editor";
import {
	showBreakpoints,
	showCounts,
	showListing,
	showPresent,
	showRewritten,
	showTokens,
} from "./marks";
import { lineNow, setText } from "./text";

/** In a lower window than this, margins around the present line would leave no room for it. */
const SHORT_WINDOW = 520;
const MARGIN = 90;

export function keepMarked(editor: Editor, store: Store): void {
	effect(() => markAnnotations(editor, store));
	effect(() => markProblems(editor, store));
	effect(() => markBreakpoints(editor, store));
	effect(() => markCounts(editor, store));

	// The editor scrolls to a moment of the run once, and then leaves the user to look around.
	let scrolledTo = "";
	effect(() => {
		if (editor.loaded.value?.kind === "microcode") return;
		const { effects, line } = marksOfRun(editor, store);
		const view = store.run.view.value;
		const { column } = store.layout;
		const file = editor.loaded.value?.file;
		const moment = `${view?.step} ${view?.status} ${file} ${column.value}`;

		if (line !== undefined && moment !== scrolledTo) {
			scrolledTo = moment;
			effects.push(scrollTo(editor.stepped(), line, Boolean(view?.trouble)));
		}
		editor.stepped().dispatch({ effects });
	});
}

/** Marks that were made for another text would land in the wrong places. */
function isInEditor(file: WorkFile, editor: Editor, store: Store): boolean {
	const isLoaded = file.id === editor.loaded.value?.file;
	return isLoaded && file.text === store.files.shown.peek().text;
}

function markAnnotations(editor: Editor, store: Store): void {
	const { source, disassembly } = editor;
	const found = store.analysis.annotations.value;
	const showsListing = store.layout.showsListing.value;
	if (!found || !isInEditor(found.file, editor, store)) return;

	const { doc } = source.state;
	const rows = showsListing ? (found.margins?.rows ?? []) : [];
	source.dispatch({
		effects: [showTokens(doc, found.tokens), showListing(doc, rows)],
	});

	setText(disassembly, found.disassembly?.text ?? "");
	const margins = found.disassembly?.margins ?? [];
	disassembly.dispatch({
		effects: showListing(disassembly.state.doc, margins),
	});
}

function markProblems(editor: Editor, store: Store): void {
	const found = store.analysis.findings.value;
	if (!found || !isInEditor(found.file, editor, store)) return;

	const { state } = editor.source;
	editor.source.dispatch(setDiagnostics(state, underlines(state.doc, found)));
}

function markBreakpoints(editor: Editor, store: Store): void {
	// A disassembly's lines come with the annotations.
	void store.analysis.annotations.value;
	const loaded = editor.loaded.value;
	const points = loaded ? store.breakpoints.of(loaded.file) : [];

	const view = editor.stepped();
	view.dispatch({ effects: showBreakpoints(view.state.doc, points) });
}

/** After an edit the counts would stand beside other lines, so they go. */
function markCounts(editor: Editor, store: Store): void {
	const { run, profiler } = store;
	const program = run.current.value?.origin.program;
	const isOfThisText =
		program?.id === editor.loaded.value?.file && !run.isStale.value;
	const isShown = profiler.showsCounts.value && isOfThisText;
	const profile = isShown ? profiler.current.value.profile : undefined;

	const view = editor.stepped();
	const rows = profile?.isComplete ? profile.lines : [];
	view.dispatch({ effects: showCounts(view.state.doc, rows) });
}

interface RunMarks {
	effects: StateEffect<unknown>[];
	/** The line that the run is at, if they mark it. */
	line: number | undefined;
}

function marksOfRun(editor: Editor, store: Store): RunMarks {
	const { run, layout, files, analysis } = store;
	void analysis.annotations.value;
	const view = run.view.value;
	const loaded = editor.loaded.value?.file;
	const then = run.current.value?.sources.find(({ id }) => id === loaded);

	const lineOf = (place: FileLine | null | undefined) => {
		if (!then || place?.file !== then.name) return undefined;
		return lineNow(place.line, then.text, files.shown.peek().text);
	};
	const isLookedAt = layout.showsMachine.value && view?.status !== "running";
	const place = view?.trouble?.remarks[0]?.place ?? view?.place;
	const line = isLookedAt ? lineOf(place) : undefined;

	const rewritten = run.freshView.value?.rewritten ?? [];
	const asides = rewritten.flatMap(({ place, text }) => {
		const line = lineOf(place);
		return line === undefined ? [] : { line, text };
	});

	let manner = view?.trouble ? "trouble" : "";
	if (run.isStale.value) manner = "stale";
	const { doc } = editor.stepped().state;
	const effects: StateEffect<unknown>[] = [
		...showPresent(doc, line, manner),
		showRewritten(doc, asides),
	];
	const isInText = line !== undefined && line <= doc.lines;
	return { effects, line: isInText ? line : undefined };
}

function scrollTo(
	view: EditorView,
	line: number,
	isTrouble: boolean,
): StateEffect<unknown> {
	const isCentred = isTrouble || innerHeight < SHORT_WINDOW;
	const manner = isCentred ? { y: "center" as const } : { yMargin: MARGIN };
	const { from } = view.state.doc.line(line);
	return EditorView.scrollIntoView(from, manner);
}
