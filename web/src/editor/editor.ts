// The editor of the file that is shown, and the disassembly beside object code.
import { acceptCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { searchKeymap } from "@codemirror/search";
import {
	Compartment,
	EditorState,
	type Extension,
	type StateEffect,
} from "@codemirror/state";
import * as cm from "@codemirror/view";
import { computed, effect, signal, untracked } from "@preact/signals";
import { type FileId, LARGEST_FILE, type WorkFile } from "../state/format";
import type { Kind } from "../state/kinds";
import type { Store } from "../state/store";
import { Assistant } from "./assist";
import { columns } from "./columns";
import { followCursor, keepCycleMarked } from "./cycles";
import { keepMarked } from "./marking";
import { marks } from "./marks";
import { literalSearch } from "./search";
import { movedBreakpoints, setText, wasSet } from "./text";
import { uncovering } from "./uncovering";
import { announceEdits, followWriting } from "./writing";

const HINTS: Record<Kind, string> = {
	source:
		"Write your program here. Tab moves to the next column, and Esc then Tab leaves the editor.",
	object: "Write bytes in hex, and end with zz: D0 00 48 F1 FC 16 00 zz",
	specification: `Each test is a case like this:\n\n[[case]]\nname = "doubles"\ninput = "21"\noutput = "42"`,
	microcode:
		"Write a line of signals and clocks for each cycle, as in\n\nA=5, B=10, AMux=1, ALU=1, CMux=1, C=5; SCk, LoadCk",
	data: "",
};

const COMMENT_MARKS: Partial<Record<Kind, string>> = {
	specification: "#",
	microcode: "//",
};

/** What the editor holds. */
export interface Loaded {
	file: FileId;
	kind: Kind;
}

/** A file that is not shown keeps its own undo history and its place. */
interface Parked {
	state: EditorState;
	scroll: StateEffect<unknown>;
}

const basics = (label: string): Extension => [
	cm.EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
	cm.drawSelection(),
	cm.highlightSpecialChars(),
	cm.keymap.of(defaultKeymap),
	uncovering,
];

/**
 * Dictation and text expanders insert several lines at once. Left to the browser, that makes CodeMirror
 * read all its lines back, and in a long file it then loses the line end where the drawn part begins.
 */
const insertsLines = cm.EditorView.domEventHandlers({
	beforeinput({ inputType, data, cancelable }, view) {
		const hasLines = inputType === "insertText" && data?.includes("\n");
		if (!data || !hasLines || !cancelable) return false;

		// The editor may not have heard yet of a selection that was made just before.
		const selection = getSelection();
		if (!selection?.rangeCount) return false;
		const target = selection.getRangeAt(0);
		const from = view.posAtDOM(target.startContainer, target.startOffset);
		const to = view.posAtDOM(target.endContainer, target.endOffset);
		const insert = view.state.toText(data);
		view.dispatch({
			changes: { from, to, insert },
			selection: { anchor: from + insert.length },
			userEvent: "input.type",
			scrollIntoView: true,
		});
		return true;
	},
});

export class Editor {
	readonly source = new cm.EditorView();
	readonly disassembly: cm.EditorView;
	readonly assistant: Assistant;
	readonly loaded = signal<Loaded | undefined>(undefined);

	private readonly gutters = marks((line, wantsCondition) =>
		this.onGutter(line, wantsCondition),
	);
	/** The extensions that depend on the kind of file, which an edit or a rename can change. */
	private readonly ofKind = new Compartment();
	private readonly parked = new Map<FileId, Parked>();

	constructor(private readonly store: Store) {
		const { files, kinds, analysis, notices } = store;
		this.assistant = new Assistant(analysis.server, notices);
		const readOnly = EditorState.readOnly.of(true);
		this.disassembly = new cm.EditorView({
			extensions: [basics("Disassembly"), this.gutters, readOnly],
		});

		const kind = computed(() => kinds.of(files.shown.value) ?? "source");
		effect(() => {
			const shown = { file: files.shown.value, kind: kind.value };
			untracked(() => this.load(shown.file, shown.kind));
		});
		keepMarked(this, store);
		keepCycleMarked(this, store);
	}

	/** The view whose lines are instructions. */
	stepped(): cm.EditorView {
		return this.loaded.value?.kind === "object"
			? this.disassembly
			: this.source;
	}

	cursorLine(): number {
		const { state } = this.stepped();
		return state.doc.lineAt(state.selection.main.head).number;
	}

	goToLine(number: number): void {
		const { doc } = this.source.state;
		const anchor = doc.line(Math.min(number, doc.lines)).from;
		const effects = cm.EditorView.scrollIntoView(anchor, { y: "center" });
		this.source.dispatch({ selection: { anchor }, effects });
		this.source.focus();
	}

	private load(file: WorkFile, kind: Kind): void {
		const old = this.loaded.value;
		const isAnother = old?.file !== file.id;
		if (isAnother) {
			if (old) this.park(old.file);
			const parked = this.parked.get(file.id);
			this.source.setState(parked?.state ?? this.stateFor(file));
			const scroll = parked?.scroll ?? cm.EditorView.scrollIntoView(0);
			this.source.dispatch({ effects: scroll });
		}

		// Another tab may have changed it.
		setText(this.source, file.text);
		if (!isAnother && old.kind === kind) return;

		const effects = this.ofKind.reconfigure(this.extensionsOf(kind));
		this.source.dispatch({ effects });
		this.loaded.value = { file: file.id, kind };
	}

	private park(file: FileId): void {
		const { state } = this.source;
		this.parked.set(file, { state, scroll: this.source.scrollSnapshot() });
	}

	private stateFor({ id, text }: WorkFile): EditorState {
		const extensions = [
			cm.keymap.of([{ key: "Tab", run: acceptCompletion }]),
			this.ofKind.of([]),
			cm.keymap.of([...historyKeymap, ...searchKeymap]),
			basics("Source"),
			history(),
			literalSearch,
			insertsLines,
			cm.highlightActiveLine(),
			EditorState.changeFilter.of(({ newDoc, startState }) =>
				this.allowsGrowth(startState.doc.length, newDoc.length),
			),
			cm.EditorView.updateListener.of((update) => this.onUpdate(id, update)),
		];
		return EditorState.create({ doc: text, extensions });
	}

	private extensionsOf(kind: Kind): Extension {
		const commentTokens = { line: COMMENT_MARKS[kind] ?? ";" };
		const common = [
			EditorState.languageData.of(() => [{ commentTokens }]),
			cm.placeholder(HINTS[kind]),
		];

		if (kind === "source")
			return [
				common,
				this.gutters,
				this.assistant.extension(),
				columns,
				announceEdits(this.store.analysis),
				followWriting(this.store.analysis),
			];
		if (kind === "microcode")
			return [
				common,
				this.gutters,
				this.assistant.extension(),
				announceEdits(this.store.analysis),
				followCursor(this.store),
				cm.EditorView.lineWrapping,
			];
		return [common, cm.lineNumbers(), cm.EditorView.lineWrapping];
	}

	private allowsGrowth(before: number, after: number): boolean {
		if (after <= Math.max(LARGEST_FILE, before)) return true;

		this.store.notices.tell(
			`That would make the file larger than the limit of ${LARGEST_FILE >> 20} MiB.`,
			{ isError: true },
		);
		return false;
	}

	private onUpdate(file: FileId, update: cm.ViewUpdate): void {
		if (!update.docChanged) return;
		const { files, kinds, breakpoints } = this.store;
		if (!wasSet(update))
			files.change(file, { text: update.state.doc.toString() });

		// The breakpoints of object code are on lines of its disassembly.
		if (kinds.of(files.shown.peek()) !== "object")
			breakpoints.replace(file, movedBreakpoints(breakpoints.of(file), update));
	}

	private onGutter(line: number, wantsCondition: boolean): void {
		const { files, layout, breakpoints } = this.store;
		const file = files.shown.value.id;
		// A cycle runs once, so its breakpoint has no condition.
		const takesCondition = this.loaded.value?.kind !== "microcode";
		if (wantsCondition && takesCondition)
			layout.open({ is: "condition", file, line });
		else breakpoints.toggle(file, line);
	}
}
