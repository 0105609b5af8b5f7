// Every command, once: its name, its key, and what it does.
import {
	redo,
	redoDepth,
	toggleComment,
	undo,
	undoDepth,
} from "@codemirror/commands";
import { openSearchPanel } from "@codemirror/search";
import type { CycleMotion } from "../state/microcode";
import type { Page } from "./page";

export interface Command {
	name: string;
	key?: string;
	/** A path in a square of 16. */
	icon?: string;
	/** Whether a field of text keeps the key for itself. */
	yieldsToFields?: boolean;
	/** What it does instead while microcode is in hand. */
	cycleMotion?: CycleMotion;
	isEnabled?(page: Page): boolean;
	/** Its name in the menu, if that depends on the page. */
	label?(page: Page): string;
	run(page: Page): unknown;
}

const isCode = ({ files, kinds }: Page): boolean =>
	kinds.isCode(files.shown.value);
const isSource = ({ editor }: Page): boolean =>
	editor.loaded.value?.kind === "source";
const isMicrocode = ({ editor }: Page): boolean =>
	editor.loaded.value?.kind === "microcode";
const canStep = ({ motions }: Page): boolean => motions.canStep.value;
const canGoBack = ({ motions }: Page): boolean => motions.canGoBack.value;

export function chooseFiles({ exchange }: Page): void {
	const picker = document.createElement("input");
	picker.type = "file";
	picker.multiple = true;
	picker.onchange = () => exchange.open([...(picker.files ?? [])]);
	picker.click();
}

async function openForProgram(
	page: Page,
	dialog: "settings" | "handIn",
): Promise<void> {
	await page.kinds.settled();
	const program = page.programs.inHand.value;
	if (!program.isSure) throw new Error(program.because);
	page.layout.open({ is: dialog, file: program.value.id });
}

/** Where there is no program, the file that is shown can still be shared. */
async function openShare(page: Page): Promise<void> {
	await page.kinds.settled();
	const file = page.programs.current.value ?? page.files.shown.value;
	page.layout.open({ is: "share", file: file.id });
}

export const RUN: Command[] = [
	{
		name: "Run",
		cycleMotion: "run",
		key: "F5",
		icon: "M4 2.5v11l9-5.5z",
		isEnabled: ({ motions }) => motions.canRun.value,
		run: ({ motions }) => motions.start(),
	},
	{
		name: "Pause",
		key: "F6",
		icon: "M5 3v10M11 3v10",
		isEnabled: ({ motions }) => motions.canPause.value,
		run: ({ motions }) => motions.pause(),
	},
	{
		name: "Restart",
		cycleMotion: "restart",
		key: "Ctrl+Shift+F5",
		icon: "M3 2v4h4M3.3 6A5 5 0 1 1 3 9",
		run: ({ motions }) => motions.restart(),
	},
];

export const FORWARD: Command[] = [
	{
		name: "Step",
		cycleMotion: "step",
		key: "F11",
		icon: "M8 2v7M5 6l3 3 3-3M8 13v.1",
		isEnabled: canStep,
		run: ({ motions }) => motions.step("stepIn"),
	},
	{
		name: "Step over",
		cycleMotion: "step",
		key: "F10",
		icon: "M2 9a6 6 0 0 1 11-2M14 3v4h-4M8 13v.1",
		isEnabled: canStep,
		run: ({ motions }) => motions.step("next"),
	},
	{
		name: "Step out",
		key: "Shift+F11",
		icon: "M8 9V2M5 5l3-3 3 3M8 13v.1",
		isEnabled: canStep,
		run: ({ motions }) => motions.step("stepOut"),
	},
];

export const BACKWARD: Command[] = [
	{
		name: "Step back",
		cycleMotion: "stepBack",
		key: "F7",
		icon: "M13 8H3M7 4L3 8l4 4",
		isEnabled: canGoBack,
		run: ({ motions }) => motions.goBack("stepBack"),
	},
	{
		name: "Back over",
		cycleMotion: "stepBack",
		key: "Shift+F7",
		icon: "M14 9A6 6 0 0 0 3 7M2 3v4h4M8 13v.1",
		isEnabled: canGoBack,
		run: ({ motions }) => motions.travel({ to: "backOver" }),
	},
	{
		name: "Run back",
		cycleMotion: "runBack",
		key: "Ctrl+F7",
		icon: "M3 3v10M13 3v10L6 8z",
		isEnabled: canGoBack,
		run: ({ motions }) => motions.goBack("reverseContinue"),
	},
];

export const FILE: Command[] = [
	{ name: "New", run: ({ layout }) => layout.open({ is: "new" }) },
	{ name: "Open or import", key: "Ctrl+O", run: chooseFiles },
	{
		name: "Rename file",
		run: ({ layout, files }) =>
			layout.open({ is: "renameFile", file: files.shown.value.id }),
	},
	{ name: "Delete", run: ({ files }) => files.remove(files.shown.value) },
	{
		name: "Download source",
		key: "Ctrl+S",
		run: ({ files }) => files.download(files.shown.value),
	},
	{
		name: "Download object code",
		isEnabled: isSource,
		run: ({ exchange, files }) =>
			exchange.downloadBuilt(files.shown.value, "object"),
	},
	{
		name: "Download listing",
		isEnabled: isSource,
		run: ({ exchange, files }) =>
			exchange.downloadBuilt(files.shown.value, "listing"),
	},
	{
		name: "Hand in",
		isEnabled: ({ microcode }) => !microcode.isInHand.value,
		run: (page) => openForProgram(page, "handIn"),
	},
	{ name: "Export all files", run: ({ files }) => files.exportAll() },
	{
		name: "Grade a class",
		isEnabled: ({ openDesk }) => openDesk !== undefined,
		run: ({ openDesk }) => openDesk?.(),
	},
];

/** Each of these is run with the focus in the editor. */
export const EDIT: Command[] = [
	// Left to the browser, these two keys would undo in whichever field was typed in last.
	{
		name: "Undo",
		key: "Ctrl+Z",
		yieldsToFields: true,
		isEnabled: ({ editor }) => undoDepth(editor.source.state) > 0,
		run: ({ editor }) => undo(editor.source),
	},
	{
		name: "Redo",
		key: "Ctrl+Shift+Z",
		yieldsToFields: true,
		isEnabled: ({ editor }) => redoDepth(editor.source.state) > 0,
		run: ({ editor }) => redo(editor.source),
	},
	{
		name: "Find and replace",
		key: "Ctrl+F",
		run: ({ editor }) => openSearchPanel(editor.source),
	},
	{
		name: "Toggle comment",
		key: "Ctrl+/",
		run: ({ editor }) => toggleComment(editor.source),
	},
	{
		name: "Format",
		key: "Shift+Alt+F",
		isEnabled: (page) => isSource(page) || isMicrocode(page),
		run: ({ editor }) => editor.assistant.format(editor.source),
	},
	{
		name: "Go to definition",
		key: "F12",
		isEnabled: isSource,
		run: ({ editor }) => editor.assistant.goToDefinition(editor.source),
	},
	{
		name: "Rename symbol",
		key: "F2",
		isEnabled: isSource,
		run: ({ layout }) => layout.open({ is: "renameSymbol" }),
	},
	{
		name: "Renumber the frame",
		isEnabled: isSource,
		run: ({ editor }) => editor.assistant.rewrite(editor.source, "frame"),
	},
	{
		name: "Write the missing trace tags",
		isEnabled: isSource,
		run: ({ editor }) => editor.assistant.rewrite(editor.source, "tags"),
	},
	{
		name: "Toggle breakpoint",
		key: "F9",
		isEnabled: (page) => isCode(page) || isMicrocode(page),
		run: ({ breakpoints, files, editor }) =>
			breakpoints.toggle(files.shown.value.id, editor.cursorLine()),
	},
	{
		name: "Breakpoint condition",
		key: "Shift+F9",
		isEnabled: isCode,
		run({ layout, files, editor }) {
			const file = files.shown.value.id;
			layout.open({ is: "condition", file, line: editor.cursorLine() });
		},
	},
	{
		name: "Symbol table",
		isEnabled: isSource,
		run: ({ layout, files }) =>
			layout.open({ is: "symbols", file: files.shown.value.id }),
	},
	{
		name: "Object code in binary",
		isEnabled: isCode,
		run: ({ layout, files }) =>
			layout.open({ is: "binary", file: files.shown.value.id }),
	},
	{
		name: "Show addresses, bytes, stack depth",
		label: ({ layout }) =>
			`${layout.showsListing.value ? "Hide" : "Show"} addresses, bytes, stack depth`,
		run({ layout: { showsListing } }) {
			showsListing.value = !showsListing.value;
		},
	},
];

export const GENERAL: Command[] = [
	{ name: "Share", run: openShare },
	{ name: "Settings", run: (page) => openForProgram(page, "settings") },
	{
		name: "Help",
		key: "F1",
		run: ({ layout }) =>
			layout.turnHelpTo(layout.helpTopic.value === undefined ? "" : undefined),
	},
];

const motionOf = ({ microcode }: Page, command: Command) =>
	microcode.isInHand.value ? command.cycleMotion : undefined;

export function isEnabled(page: Page, command: Command): boolean {
	const motion = motionOf(page, command);
	if (motion) return page.microcode.can(motion);
	return command.isEnabled?.(page) ?? true;
}

export async function perform(page: Page, command: Command): Promise<void> {
	if (!isEnabled(page, command)) return;
	try {
		if (EDIT.includes(command)) await focusEditor(page);
		const motion = motionOf(page, command);
		await (motion ? page.microcode.move(motion) : command.run(page));
	} catch (error) {
		page.notices.report(error);
	}
}

export async function focusEditor({ layout, editor }: Page): Promise<void> {
	// On a phone the editor can take the focus only once its column has been drawn.
	if (editor.source.dom.offsetParent === null) {
		layout.column.value = "Source";
		await new Promise(requestAnimationFrame);
	}
	if (!editor.disassembly.hasFocus) editor.source.focus();
}
