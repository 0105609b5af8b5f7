// Every command, once: its name, its key, and what it does.
import { toggleComment } from "@codemirror/commands";
import { openSearchPanel } from "@codemirror/search";
import { format, goToDefinition } from "../editor/assist";
import { cursorLine, showsListing, source } from "../editor/editor";
import { toggleBreakpoint } from "../state/breakpoints";
import { download } from "../state/download";
import { downloadBuilt, openFiles } from "../state/exchange";
import { exportAll, openFile, remove } from "../state/files";
import { isObjectCode, isProgram } from "../state/format";
import { type Dialog, dialog, helpTopic } from "../state/layout";
import * as motions from "../state/motions";
import { report } from "../state/notices";

export interface Command {
	name: string;
	key?: string;
	/** A path in a square of 16. */
	icon?: string;
	isEnabled?(): boolean;
	isChecked?(): boolean;
	run(): unknown;
}

const opens = (it: Dialog) => () => {
	dialog.value = it;
};
const isCode = (): boolean => isProgram(openFile.value.name);
const isSource = (): boolean => isCode() && !isObjectCode(openFile.value.name);
const canStep = (): boolean => motions.canStep.value;
const canGoBack = (): boolean => motions.canGoBack.value;

function choose(): void {
	const picker = Object.assign(document.createElement("input"), {
		type: "file",
		multiple: true,
	});
	picker.onchange = () => openFiles([...(picker.files ?? [])]);
	picker.click();
}

export const RUN: Command[] = [
	{
		name: "Run",
		key: "F5",
		icon: "M4 2.5v11l9-5.5z",
		isEnabled: () => !motions.isBusy.value,
		run: motions.start,
	},
	{
		name: "Pause",
		key: "F6",
		icon: "M5 3v10M11 3v10",
		isEnabled: () => motions.canPause.value,
		run: motions.pause,
	},
	{
		name: "Restart",
		key: "Ctrl+Shift+F5",
		icon: "M3 2v4h4M3.3 6A5 5 0 1 1 3 9",
		run: motions.restart,
	},
];

export const FORWARD: Command[] = [
	{
		name: "Step",
		key: "F11",
		icon: "M8 2v7M5 6l3 3 3-3M8 13v.1",
		run: () => motions.step("stepIn"),
	},
	{
		name: "Step over",
		key: "F10",
		icon: "M2 9a6 6 0 0 1 11-2M14 3v4h-4M8 13v.1",
		run: () => motions.step("next"),
	},
	{
		name: "Step out",
		key: "Shift+F11",
		icon: "M8 9V2M5 5l3-3 3 3M8 13v.1",
		run: () => motions.step("stepOut"),
	},
].map((command) => ({ ...command, isEnabled: canStep }));

export const BACKWARD: Command[] = [
	{
		name: "Step back",
		key: "F7",
		icon: "M13 8H3M7 4L3 8l4 4",
		run: () => motions.goBack("stepBack"),
	},
	{
		name: "Back over",
		key: "Shift+F7",
		icon: "M14 9A6 6 0 0 0 3 7M2 3v4h4M8 13v.1",
		run: () => motions.travel({ to: "backOver" }),
	},
	{
		name: "Run back",
		key: "Ctrl+F7",
		icon: "M3 3v10M13 3v10L6 8z",
		run: () => motions.goBack("reverseContinue"),
	},
].map((command) => ({ ...command, isEnabled: canGoBack }));

export const FILE: Command[] = [
	{ name: "New", run: opens({ is: "new" }) },
	{ name: "Open or import", key: "Ctrl+O", run: choose },
	{ name: "Rename file", run: opens({ is: "renameFile" }) },
	{ name: "Delete", run: () => remove(openFile.value) },
	{
		name: "Download source",
		key: "Ctrl+S",
		run: () => download(openFile.value.name, openFile.value.text),
	},
	{
		name: "Download object code",
		isEnabled: isSource,
		run: () => downloadBuilt(openFile.value, "object"),
	},
	{
		name: "Download listing",
		isEnabled: isSource,
		run: () => downloadBuilt(openFile.value, "listing"),
	},
	{ name: "Export all files", run: exportAll },
];

export const EDIT: Command[] = [
	{
		name: "Find and replace",
		key: "Ctrl+F",
		run: () => openSearchPanel(source),
	},
	{ name: "Toggle comment", key: "Ctrl+/", run: () => toggleComment(source) },
	{
		name: "Format",
		key: "Shift+Alt+F",
		isEnabled: isSource,
		run: () => format(source),
	},
	{
		name: "Go to definition",
		key: "F12",
		isEnabled: isSource,
		run: () => goToDefinition(source),
	},
	{
		name: "Rename symbol",
		key: "F2",
		isEnabled: isSource,
		run: opens({ is: "renameSymbol" }),
	},
	{
		name: "Toggle breakpoint",
		key: "F9",
		isEnabled: isCode,
		run: () => toggleBreakpoint(openFile.value.name, cursorLine()),
	},
	{
		name: "Breakpoint condition",
		key: "Shift+F9",
		isEnabled: isCode,
		run: () => opens({ is: "condition", line: cursorLine() })(),
	},
	{
		name: "Show addresses, bytes, stack depth",
		isChecked: () => showsListing.value,
		run() {
			showsListing.value = !showsListing.value;
		},
	},
];

export const GENERAL: Command[] = [
	{ name: "Share", run: opens({ is: "share" }) },
	{ name: "Settings", run: opens({ is: "settings" }) },
	{
		name: "Help",
		key: "F1",
		run() {
			helpTopic.value = helpTopic.value === undefined ? "" : undefined;
		},
	},
];

export const KEYED = [
	...RUN,
	...FORWARD,
	...BACKWARD,
	...FILE,
	...EDIT,
	...GENERAL,
].filter(({ key }) => key);

export async function perform(command: Command): Promise<void> {
	try {
		if (command.isEnabled?.() !== false) await command.run();
	} catch (error) {
		report(error);
	}
}

export function onKey(event: KeyboardEvent): void {
	if (event.defaultPrevented || dialog.value) return;
	// On a Mac, Alt turns a letter into another character.
	const name = event.altKey
		? event.code.replace(/^Key/, "")
		: (event.key ?? "").toUpperCase();
	const held = [
		(event.ctrlKey || event.metaKey) && "Ctrl",
		event.shiftKey && "Shift",
		event.altKey && "Alt",
	];
	const pressed = [...held, name].filter(Boolean).join("+");
	const command = KEYED.find(({ key }) => key === pressed);
	if (!command) return;
	event.preventDefault();
	perform(command);
}
