// Passes the debugger's messages to and from the core, but gives the program's output to a terminal.
import {
	type DebugAdapter,
	type DebugConfiguration,
	type DebugProtocolMessage,
	type DebugSession,
	debug,
	EventEmitter,
	window,
} from "vscode";
import type { Core } from "./core";
import type { Entry, Inputs } from "./input";
import {
	type FirstMistake,
	type Launch,
	showError,
	showMistake,
} from "./launch";
import { isMicrocode } from "./microcode/answers";
import { oneSpelling } from "./paths";
import { CHANGES_MEMORY, type Run, type Runs } from "./runs";
import { ProgramTerminal } from "./terminal";

interface Request {
	command: string;
	arguments?: { arguments?: Launch; source?: { path?: string } };
}

/** A response or an event, with the fields that are read here. */
interface Message {
	command?: string;
	success?: boolean;
	message?: string;
	event?: string;
	body?: {
		category?: string;
		output?: string;
		error?: { showUser: boolean };
		firstMistake?: FirstMistake;
	};
}

/** For these the core reads the program, or looks whether it has been edited. */
const READS_FILES = new Set([
	"launch",
	"restart",
	"setBreakpoints",
	"stackTrace",
	"evaluate",
	"continue",
	"next",
	"stepIn",
	"stepOut",
	"stepBack",
	"reverseContinue",
]);

/** Shows why a program did not start, and changes the response to suit. */
function explainFailure(response: Message): void {
	const { command, body, message = "" } = response;
	// VS Code would show the whole report in a dialog that leads nowhere.
	if (body?.firstMistake && body.error) {
		body.error.showUser = false;
		showMistake(body.firstMistake);
	} else if (command === "restart") showError(message);

	// After a restart that fails, VS Code stops listening. It would miss the
	// `terminated` that follows, and keep a dead session.
	if (command === "restart") response.success = true;
}

export class Adapter implements DebugAdapter {
	private readonly sent = new EventEmitter<DebugProtocolMessage>();
	readonly onDidSendMessage = this.sent.event;
	private readonly run: Run;
	private readonly core: Core;
	private launch: Launch;
	private terminal: ProgramTerminal | undefined;
	private queue = Promise.resolve();
	/** Input that the program has not asked for yet, and the notice that goes before it. */
	private ready: Entry[] = [];
	private readyNotice = "";

	constructor(
		private readonly session: DebugSession,
		private readonly inputs: Inputs,
		runs: Runs,
		private readonly onMemoryChange: () => void,
	) {
		this.launch = session.configuration as DebugConfiguration & Launch;
		this.run = runs.connect(this.launch, {
			session,
			receive: (message) => this.receive(message),
			crash: (why) => {
				window.showErrorMessage(why);
				this.sent.fire({ type: "event", seq: 0, event: "terminated" });
			},
		});
		this.core = this.run.core;
	}

	handleMessage(request: Request): void {
		// Reading files takes a while, and later requests must not overtake.
		this.queue = this.queue.then(() => this.pass(request));
	}

	private async pass(request: Request): Promise<void> {
		const { command } = request;
		const { reopenAt } = this.launch;
		if (command === "launch" && reopenAt) {
			const reopen = {
				...request,
				command: "pep9/reopen",
				arguments: reopenAt,
			};
			this.core.send({ to: "debug", text: JSON.stringify(reopen) });
			return;
		}

		if (command === "restart")
			this.launch = request.arguments?.arguments ?? this.launch;
		this.run.launch = this.launch;
		if (command === "launch" || command === "restart") {
			await this.core.store(this.launch.inputFile);
			await this.rewindInput().catch((why) =>
				window.showErrorMessage(`The prepared input is not used. ${why}`),
			);
		}

		const source = request.arguments?.source;
		if (source?.path) source.path = oneSpelling(source.path);
		if (READS_FILES.has(command))
			await this.core.store(this.launch.program, this.launch.os, source?.path);
		this.core.send({ to: "debug", text: JSON.stringify(request) });
	}

	private async rewindInput(): Promise<void> {
		this.run.given = [];
		this.ready = [];
		const { program, readyInput } = this.launch;
		const ready = readyInput ?? (await this.inputs.prepared(program));
		if (!ready) return;

		this.ready = ready.entries.toReversed();
		this.readyNotice = `[The input is ${ready.origin}.]\n`;
	}

	private give(entry: Entry): void {
		this.run.given.push(entry);
		this.inputs.remember(this.launch.program, this.run.given);
		this.session.customRequest("pep9/input", { text: entry });
	}

	/** What is ready is shown as if it were typed, and after it the user is asked. */
	private supplyInput(): void {
		const entry = this.ready.pop();
		if (entry === undefined) {
			this.openTerminal().focus();
			return;
		}
		this.openTerminal().write(entry ?? "");
		this.give(entry);
	}

	private openTerminal(): ProgramTerminal {
		this.terminal ??= new ProgramTerminal({
			type: (entry) => this.give(entry),
			interrupt: () => debug.stopDebugging(this.session),
		});
		return this.terminal;
	}

	private announceRun(heading: string): void {
		// Microcode has no input or output, and a terminal would take room from the datapath.
		if (isMicrocode(this.launch.program) && !this.launch.noDebug) return;

		const notice = this.ready.length > 0 ? this.readyNotice : "";
		this.openTerminal().write(heading + notice);
	}

	private receive(message: Message): void {
		const { event, command, body, success } = message;
		if (event === "output" && body?.category === "stdout") {
			this.openTerminal().write(body.output ?? "");
			return;
		}
		if (event === "output" && body?.category === "stderr") {
			this.openTerminal().writeApart(body.output ?? "");
			return;
		}

		if (command === "launch" && success) this.announceRun("");
		if (event === "pep9/restarted") this.announceRun("\n[Restarted.]\n");
		if (event === "pep9/input") this.supplyInput();
		if (success === false && (command === "launch" || command === "restart"))
			explainFailure(message);

		this.sent.fire(message);
		if (CHANGES_MEMORY.has(event ?? command ?? "") && !this.launch.noDebug)
			this.onMemoryChange();
	}

	dispose(): void {
		this.terminal?.end();
		this.run.release();
	}
}
