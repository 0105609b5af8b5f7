// The editor of the open file, and the disassembly beside object code.
import { acceptCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, Transaction } from "@codemirror/state";
import * as cm from "@codemirror/view";
import { computed, effect, signal, untracked } from "@preact/signals";
import {
	breakpointsOf,
	setBreakpoints,
	toggleBreakpoint,
} from "../state/breakpoints";
import { change, openFile } from "../state/files";
import {
	isObjectCode,
	isProgram,
	isSpecification,
	LARGEST_FILE,
} from "../state/format";
import { analysis, problems } from "../state/language";
import { column, dialog, showsMachine } from "../state/layout";
import { tell } from "../state/notices";
import { isStale, lineNow, view } from "../state/run";
import { prefer, preference } from "../state/storage";
import { assistance, underlines } from "./assist";
import { columnKeys, labelsGoLeft } from "./columns";
import {
	marks,
	showBreakpoints,
	showListing,
	showPresent,
	showTokens,
} from "./marks";

const HINT =
	"Write your program here. Tab moves to the next column, and Esc then Tab leaves the editor.";

const HEX_HINT = "Write bytes in hex, and end with zz: D0 00 48 F1 FC 16 00 zz";
const SPEC_HINT = `Each test is a case like this:\n\n[[case]]\nname = "doubles"\ninput = "21"\noutput = "42"`;

export const showsListing = signal(preference("listing") === "yes");
const openName = computed(() => openFile.value.name);

const gutters = marks((line, wantsCondition) => {
	if (wantsCondition) dialog.value = { is: "condition", line };
	else toggleBreakpoint(openName.value, line);
});
const named = (label: string): Extension => [
	cm.EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
	cm.drawSelection(),
	cm.highlightSpecialChars(),
	cm.keymap.of(defaultKeymap),
];

const limit = EditorState.changeFilter.of(({ newDoc, startState }) => {
	const fits = newDoc.length <= Math.max(LARGEST_FILE, startState.doc.length);
	if (!fits)
		tell(
			`That would make the file larger than the limit of ${LARGEST_FILE >> 20} MiB.`,
			{ isError: true },
		);
	return fits;
});

function onUpdate({
	docChanged,
	changes,
	startState,
	state,
	transactions,
}: cm.ViewUpdate): void {
	if (!docChanged) return;
	const name = openName.peek();
	const moved = breakpointsOf(name).flatMap((point) => {
		const { from, to } = startState.doc.line(
			Math.min(point.line, startState.doc.lines),
		);
		const isGone =
			changes.touchesRange(from + 1, to) === "cover" &&
			changes.mapPos(from, -1) === changes.mapPos(to, 1);
		return isGone
			? []
			: { ...point, line: state.doc.lineAt(changes.mapPos(from, 1)).number };
	});
	if (!transactions.some((it) => it.annotation(Transaction.remote)))
		change(name, { text: state.doc.toString() });
	if (!isObjectCode(name)) setBreakpoints(name, moved);
}

function stateFor(name: string, doc: string): EditorState {
	const isSource = isProgram(name) && !isObjectCode(name);
	const keys = [
		{ key: "Tab", run: acceptCompletion },
		...(isSource ? columnKeys : []),
		...historyKeymap,
		...searchKeymap,
	];
	const extensions = [
		cm.keymap.of(keys),
		named("Source"),
		history(),
		search({ top: true }),
		cm.highlightActiveLine(),
		EditorState.languageData.of(() => [
			{ commentTokens: { line: isSource ? ";" : "#" } },
		]),
		isSource
			? [gutters, assistance, labelsGoLeft]
			: [cm.lineNumbers(), cm.EditorView.lineWrapping],
		isProgram(name) || isSpecification(name)
			? cm.placeholder(
					isSource ? HINT : isObjectCode(name) ? HEX_HINT : SPEC_HINT,
				)
			: [],
		limit,
		cm.EditorView.updateListener.of(onUpdate),
	];
	return EditorState.create({ doc, extensions });
}

export const source = new cm.EditorView();
export const disassembly = new cm.EditorView({
	extensions: [named("Disassembly"), gutters, EditorState.readOnly.of(true)],
});

/** The editor whose lines are instructions. */
export const stepped = (): cm.EditorView =>
	isObjectCode(openName.value) ? disassembly : source;
export function cursorLine(): number {
	const { state } = stepped();
	return state.doc.lineAt(state.selection.main.head).number;
}

/** Replaces only what differs, so that the cursor and the marks stay. */
function setText(editor: cm.EditorView, text: string): void {
	const old = editor.state.doc.toString();
	if (old === text) return;
	let [from, kept] = [0, 0];
	while (from < old.length && old[from] === text[from]) from++;
	while (
		kept < Math.min(old.length, text.length) - from &&
		old.at(-1 - kept) === text.at(-1 - kept)
	)
		kept++;
	const changes = {
		from,
		to: old.length - kept,
		insert: text.slice(from, text.length - kept),
	};
	editor.dispatch({
		changes,
		annotations: [
			Transaction.remote.of(true),
			Transaction.addToHistory.of(false),
		],
	});
}

/** Each file keeps its own undo history and its place. */
const parked = new Map<
	string,
	{ state: EditorState; place: ReturnType<cm.EditorView["scrollSnapshot"]> }
>();
const shownName = signal<string | undefined>(undefined);

effect(() => {
	const { name, text } = openFile.value;
	untracked(() => {
		if (shownName.value === name) return setText(source, text);
		parked.set(shownName.value ?? "", {
			state: source.state,
			place: source.scrollSnapshot(),
		});
		const old = parked.get(name);
		const isAsLeft = old?.state.doc.toString() === text;
		source.setState(isAsLeft ? old.state : stateFor(name, text));
		source.dispatch({
			effects: isAsLeft ? old.place : cm.EditorView.scrollIntoView(0),
		});
		shownName.value = name;
	});
});

const isCurrent = (it: { name: string; text: string }): boolean =>
	it.name === shownName.value && it.text === openFile.peek().text;

effect(() => {
	const [found, isListed] = [analysis.value, showsListing.value];
	prefer("listing", isListed ? "yes" : "no");
	if (!found || !isCurrent(found)) return;
	const { doc } = source.state;
	source.dispatch({
		effects: [
			showTokens(doc, found.tokens),
			showListing(doc, (isListed && found.margins?.rows) || []),
		],
	});
	setText(disassembly, found.disassembly?.text ?? "");
	disassembly.dispatch({
		effects: showListing(
			disassembly.state.doc,
			found.disassembly?.margins ?? [],
		),
	});
});

effect(() => {
	const found = problems.value;
	if (!found || !isCurrent(found)) return;
	source.dispatch(
		setDiagnostics(
			source.state,
			underlines(source.state.doc, found.text, found.problems),
		),
	);
});

effect(() => {
	void analysis.value;
	const editor = stepped();
	editor.dispatch({
		effects: showBreakpoints(
			editor.state.doc,
			breakpointsOf(shownName.value ?? ""),
		),
	});
});

/** In less than this, margins around the present line would leave no room for it. */
const SHORT_WINDOW = 520;
let followed = "";

effect(() => {
	void analysis.value;
	const [now, editor] = [view.value, stepped()];
	const place = now?.trouble?.places[0]?.[0] ?? now?.place;
	const isShown =
		showsMachine.value &&
		now?.status !== "running" &&
		place &&
		place.file === shownName.value;
	const line = isShown ? lineNow(place.file, place.line) : undefined;
	const effects = showPresent(
		editor.state.doc,
		line,
		isStale.value ? "stale" : now?.trouble ? "trouble" : "",
	);
	const moment = `${now?.step} ${now?.status} ${shownName.value} ${column.value}`;
	if (
		line !== undefined &&
		line <= editor.state.doc.lines &&
		moment !== followed
	) {
		followed = moment;
		const manner =
			now?.trouble || innerHeight < SHORT_WINDOW
				? { y: "center" as const }
				: { yMargin: 90 };
		effects.push(
			cm.EditorView.scrollIntoView(editor.state.doc.line(line).from, manner),
		);
	}
	editor.dispatch({ effects });
});
