// What a run is started with.
import {
	commands,
	type DebugConfigurationProvider,
	type DebugSessionOptions,
	debug,
	Range,
	Uri,
	window,
	workspace,
} from "vscode";
import type { MachineOptions } from "../../../web/generated/MachineOptions";
import type { MicroCase } from "../../../web/generated/MicroCase";
import type { Travel } from "../../../web/generated/Travel";
import { machineOptions } from "./core";
import { absolute, nameOf, save, shownFile, uriOf } from "./files";
import type { ReadyInput } from "./input";
import { usualBus } from "./microcode/answers";

export interface Launch extends Partial<MachineOptions> {
	program: string;
	/** Microcode starts from one of these three. */
	test?: number;
	counterexample?: boolean;
	case?: MicroCase;
	noDebug?: boolean;
	stopOnEntry?: boolean;
	stopAtEnd?: boolean;
	input?: string;
	inputFile?: string;
	echoInput?: boolean;
	/** The extension's own. It takes the place of the program's prepared input. */
	readyInput?: ReadyInput;
	/** The extension's own. In place of a new run, the session goes to this moment of the one that has ended. */
	reopenAt?: Travel;
}

/** The first error of a program that cannot be launched. Its line and column count from 1. */
export interface FirstMistake {
	path: string;
	line: number;
	column: number;
	message: string;
}

const KIND = { type: "pep9", request: "launch", name: "Pep/9" };

/** While a panel has the focus, no editor is the active one. */
function programBesidePanel(): string | undefined {
	const [program, ...others] = window.visibleTextEditors.filter(
		({ document }) => document.languageId.startsWith("pep9"),
	);
	const isSure = program && others.length === 0;
	return isSure ? nameOf(program.document.uri) : undefined;
}

export function shownProgram(): string {
	const name = shownFile() ?? programBesidePanel();
	if (!name) throw new Error("Open a Pep/9 program first.");
	return name;
}

/** A button above an editor names its file; the command palette does not. */
export function programFor(given: unknown): string {
	const isFile = given instanceof Uri && given.scheme !== "webview-panel";
	return isFile ? nameOf(given) : shownProgram();
}

export const configurations: DebugConfigurationProvider = {
	resolveDebugConfiguration(_, given) {
		return {
			...KIND,
			internalConsoleOptions: "neverOpen",
			checks: workspace.getConfiguration("pep9").get("checks", true),
			bus: usualBus(),
			...machineOptions(),
			...given,
			program: given.program ?? shownProgram(),
		};
	},
	resolveDebugConfigurationWithSubstitutedVariables(_, given) {
		for (const key of ["program", "os", "inputFile"])
			given[key] &&= absolute(given[key]);
		return given;
	},
};

export async function start(
	launch: Launch,
	options: DebugSessionOptions = {},
): Promise<boolean> {
	// VS Code's own saving would ask for a name for every untitled file.
	await save(launch.program);
	await save(launch.os ?? machineOptions().os);

	return debug.startDebugging(
		undefined,
		{ ...KIND, ...launch },
		{ ...options, noDebug: launch.noDebug, suppressSaveBeforeStart: true },
	);
}

/** Debugs the run that has ended, from one of its moments. */
export function reopen(ended: Launch, reopenAt: Travel): Thenable<boolean> {
	// VS Code has added fields of its own, which belong to the old session.
	const own = Object.entries(ended).filter(([key]) => !key.startsWith("__"));
	const changes = { noDebug: false, stopAtEnd: true, reopenAt };
	return debug.startDebugging(
		undefined,
		{ ...KIND, ...Object.fromEntries(own), ...changes },
		{ suppressSaveBeforeStart: true },
	);
}

/** A notification would take `[text](address)` in a program's own words for a link. */
const withoutLinks = (text: string): string => text.replaceAll("](", "] (");

export function showError(text: string): void {
	window.showErrorMessage(withoutLinks(text));
}

/** Gives the offer that was taken, if any. */
export function showNews(
	text: string,
	...offers: string[]
): Thenable<string | undefined> {
	return window.showInformationMessage(withoutLinks(text), ...offers);
}

export async function showMistake(mistake: FirstMistake): Promise<void> {
	const { path, line, column, message } = mistake;
	const name = workspace.asRelativePath(uriOf(path));
	showError(`${name} cannot run. Line ${line}: ${message}`);

	await commands.executeCommand("workbench.panel.markers.view.focus");
	const selection = new Range(line - 1, column - 1, line - 1, column - 1);
	await window.showTextDocument(uriOf(path), { selection });
}
