// What a run is started with.
import {
	commands,
	type DebugConfigurationProvider,
	type DebugSessionOptions,
	debug,
	Range,
	window,
	workspace,
} from "vscode";
import type { MachineOptions } from "../../../web/generated/MachineOptions";
import type { MicroCase } from "../../../web/generated/MicroCase";
import { machineOptions } from "./core";
import { absolute, save, shownFile, uriOf } from "./files";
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
	input?: string;
	inputFile?: string;
	echoInput?: boolean;
	/** The extension's own. It takes the place of the program's prepared input. */
	readyInput?: ReadyInput;
}

/** The first error of a program that cannot be launched. Its line and column count from 1. */
export interface FirstMistake {
	path: string;
	line: number;
	column: number;
	message: string;
}

const KIND = { type: "pep9", request: "launch", name: "Pep/9" };

export function shownProgram(): string {
	const name = shownFile();
	if (!name) throw new Error("Open a Pep/9 program first.");
	return name;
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

export function showError(text: string): void {
	// A notification would take `[text](address)` in a program's own words for a link.
	window.showErrorMessage(text.replaceAll("](", "] ("));
}

export async function showMistake(mistake: FirstMistake): Promise<void> {
	const { path, line, column, message } = mistake;
	const name = workspace.asRelativePath(uriOf(path));
	showError(`${name} cannot run. Line ${line}: ${message}`);

	await commands.executeCommand("workbench.panel.markers.view.focus");
	const selection = new Range(line - 1, column - 1, line - 1, column - 1);
	await window.showTextDocument(uriOf(path), { selection });
}
