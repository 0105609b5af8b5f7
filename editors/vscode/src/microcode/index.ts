// Joins the lenses and the Datapath panel to the editor and the debugger.
import {
	commands,
	type DebugAdapterTracker,
	type DebugSession,
	type Disposable,
	debug,
	languages,
	window,
	workspace,
} from "vscode";
import { type Launch, start } from "../launch";
import { Answers, isMicrocode, MICROCODE } from "./answers";
import { DEBUG_FROM, Lenses } from "./lenses";
import { DatapathPanel } from "./panel";

/** Microcode has no stack and no heap, so their view is hidden by this. */
const DEBUGS_MICROCODE = "pep9.debugsMicrocode";

function track(
	session: DebugSession,
	panel: DatapathPanel,
): DebugAdapterTracker | undefined {
	const isOurs = isMicrocode(session.configuration.program);
	commands.executeCommand("setContext", DEBUGS_MICROCODE, isOurs);
	if (!isOurs) return undefined;

	return {
		onDidSendMessage({ event }) {
			if (event === "stopped") panel.followDebugger(session);
			if (event === "terminated") panel.leaveDebugger(session);
		},
	};
}

export function registerMicrocode(): Disposable[] {
	const answers = new Answers();
	const lenses = new Lenses(answers);
	const panel = new DatapathPanel(answers);
	panel.followCursor(window.activeTextEditor);

	return [
		answers,
		panel,
		languages.registerCodeLensProvider(MICROCODE, lenses),
		commands.registerCommand("pep9.showDatapath", () => panel.show()),
		commands.registerCommand(DEBUG_FROM, (launch: Launch) => start(launch)),

		window.onDidChangeActiveTextEditor((editor) => panel.followCursor(editor)),
		window.onDidChangeTextEditorSelection(({ textEditor }) =>
			panel.followCursor(textEditor),
		),
		workspace.onDidChangeTextDocument(({ document }) => {
			if (document.languageId === MICROCODE) panel.refresh();
		}),
		workspace.onDidCloseTextDocument(() => panel.refresh()),
		workspace.onDidChangeConfiguration((event) => {
			if (!event.affectsConfiguration("pep9")) return;
			lenses.changed.fire();
			panel.refresh();
		}),

		debug.registerDebugAdapterTrackerFactory("pep9", {
			createDebugAdapterTracker: (session) => track(session, panel),
		}),
		debug.onDidTerminateDebugSession((session) => panel.leaveDebugger(session)),
	];
}
