// Passes the debugger's messages to and from the core, but gives the program's output to a terminal.
import * as vscode from "vscode";
import { absolute, Core, nameOf, settings } from "./core";
import { ProgramTerminal } from "./terminal";

interface Launch {
	program?: string;
	os?: string;
	inputFile?: string;
}
interface Request {
	command?: string;
	arguments?: Launch & { arguments?: Launch; source?: { path?: string } };
}

export const configurations: vscode.DebugConfigurationProvider = {
	resolveDebugConfiguration(_, given) {
		const open = vscode.window.activeTextEditor?.document;
		const program =
			given.program ??
			(open?.languageId.startsWith("pep9") ? nameOf(open.uri) : undefined);
		if (!program) throw new Error("Open a .pep or a .pepo file first.");
		const defaults = {
			type: "pep9",
			request: "launch",
			name: "Pep/9",
			internalConsoleOptions: "neverOpen",
		};
		return { ...defaults, ...settings(), ...given, program };
	},
	resolveDebugConfigurationWithSubstitutedVariables(_, given) {
		for (const key of ["program", "os", "inputFile"])
			given[key] &&= absolute(given[key]);
		return given;
	},
};

export class Adapter implements vscode.DebugAdapter {
	private readonly sent =
		new vscode.EventEmitter<vscode.DebugProtocolMessage>();
	readonly onDidSendMessage = this.sent.event;
	private readonly core: Core;
	private terminal: ProgramTerminal | undefined;
	private queue = Promise.resolve();

	constructor(
		private readonly session: vscode.DebugSession,
		private readonly onChange: () => void,
	) {
		this.core = new Core(
			(text) => this.receive(text),
			(why) => {
				vscode.window.showErrorMessage(why);
				this.sent.fire({ type: "event", seq: 0, event: "terminated" });
			},
		);
	}

	handleMessage(request: Request): void {
		// Reading files takes a while, and later requests must not overtake.
		this.queue = this.queue.then(async () => {
			if (request.command === "launch" || request.command === "restart") {
				const { program, os, inputFile }: Launch = {
					...this.session.configuration,
					...request.arguments?.arguments,
				};
				await this.core.store(program, os, inputFile);
			}
			// Lines are of the text as it is now, which may be newer than the one that runs.
			if (request.command === "setBreakpoints")
				await this.core.store(request.arguments?.source?.path);
			this.core.send({ to: "debug", text: JSON.stringify(request) });
		});
	}

	private openTerminal(): ProgramTerminal {
		this.terminal ??= new ProgramTerminal({
			type: (text) => this.session.customRequest("pep9/input", { text }),
			interrupt: () => vscode.debug.stopDebugging(this.session),
		});
		return this.terminal;
	}

	private receive(text: string): void {
		const message = JSON.parse(text);
		const { event, command, body, success } = message;
		if (event === "output" && body.category === "stdout") {
			this.openTerminal().write(body.output);
			return;
		}
		if (command === "launch" && success) this.openTerminal();
		if (event === "pep9/input") this.openTerminal().focus();
		if (event === "pep9/restarted")
			this.openTerminal().write("\n[Restarted.]\n");
		// The fault is explained there.
		if (event === "exited" && body.exitCode !== 0)
			vscode.commands.executeCommand("workbench.debug.action.focusRepl");
		this.sent.fire(message);
		if (
			[
				"stopped",
				"invalidated",
				"setVariable",
				"setExpression",
				"writeMemory",
			].includes(event ?? command)
		) {
			this.onChange();
		}
	}

	dispose(): void {
		this.terminal?.end();
		this.core.dispose();
	}
}
