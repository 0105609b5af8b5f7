// The Datapath panel. It shows the debugger's cycle while microcode is debugged, and otherwise the cursor's.
import { basename } from "node:path";
import {
	type DebugSession,
	type TextDocument,
	type TextEditor,
	ViewColumn,
	type WebviewPanel,
	window,
} from "vscode";
import type { MicroCase } from "../../../../web/generated/MicroCase";
import { loadBundle } from "../panels/bundle";
import { type Answers, MICROCODE } from "./answers";
import type { FromDatapath, ToDatapath } from "./messages";

const BODY = `<header><span></span><label>Test <select></select></label></header><main></main><p role="status"></p>`;

export class DatapathPanel {
	private panel: WebviewPanel | undefined;
	/** The editor of microcode that had the cursor last. */
	private editor: TextEditor | undefined;
	private session: DebugSession | undefined;
	/** For each file, one of its tests by its title, or a counterexample, which stays as it is through edits. */
	private readonly starts = new WeakMap<TextDocument, string | MicroCase>();
	private isDrawing = false;
	private isOutOfDate = false;

	constructor(private readonly answers: Answers) {}

	show(): void {
		if (this.panel) {
			this.panel.reveal(undefined, true);
			return;
		}

		const place = { viewColumn: ViewColumn.Beside, preserveFocus: true };
		this.panel = window.createWebviewPanel("pep9.datapath", "Datapath", place);
		loadBundle(this.panel.webview, "datapath", BODY);
		this.panel.webview.onDidReceiveMessage((message) => this.receive(message));
		this.panel.onDidDispose(() => {
			this.panel = undefined;
		});
	}

	followCursor(editor: TextEditor | undefined): void {
		if (editor?.document.languageId === MICROCODE) this.editor = editor;
		this.refresh();
	}

	followDebugger(session: DebugSession): void {
		// It is opened once for each session, and then left as the user has it.
		if (this.session !== session) this.show();
		this.session = session;
		this.refresh();
	}

	leaveDebugger(session: DebugSession): void {
		if (this.session === session) this.session = undefined;
		this.refresh();
	}

	/** One drawing at a time, and the last is of the latest state. */
	async refresh(): Promise<void> {
		this.isOutOfDate = true;
		if (this.isDrawing) return;

		this.isDrawing = true;
		while (this.isOutOfDate && this.panel) {
			this.isOutOfDate = false;
			const message = await this.look().catch(
				(why: Error): ToDatapath => ({
					is: "nothing",
					because: `There is no picture: ${why.message}`,
				}),
			);
			this.panel?.webview.postMessage(message);
		}
		this.isDrawing = false;
	}

	dispose(): void {
		this.panel?.dispose();
	}

	private async receive(message: FromDatapath): Promise<void> {
		const document = this.editor?.document;
		if (message.is === "chosen" && document) {
			const { comparison } = await this.answers.report(document);
			const found = comparison?.counterexample;
			this.starts.set(
				document,
				found?.title === message.title ? found : message.title,
			);
		}
		await this.refresh();
	}

	private async look(): Promise<ToDatapath> {
		if (this.session) {
			const file = basename(this.session.configuration.program);
			const moment = await this.session.customRequest("pep9/cycle");
			return { is: "moment", moment, file, titles: [] };
		}

		const editor = this.editor;
		if (!editor || editor.document.isClosed)
			return {
				is: "nothing",
				because: "Put the cursor in a file of microcode.",
			};
		return this.lookAtCursor(editor);
	}

	private async lookAtCursor({
		document,
		selection,
	}: TextEditor): Promise<ToDatapath> {
		const { runs, comparison } = await this.answers.report(document);
		const chosen = this.starts.get(document);
		const counterexample =
			typeof chosen === "object" ? chosen : comparison?.counterexample;
		const starts = runs.map((run) => run.case).concat(counterexample ?? []);

		// A test that has gone gives way to the first.
		const wanted = typeof chosen === "object" ? chosen.title : chosen;
		const start = starts.find(({ title }) => title === wanted) ?? starts[0];
		if (!start) return { is: "nothing", because: "There is nothing to run." };

		return {
			is: "moment",
			moment: await this.answers.moment(
				document,
				start,
				selection.active.line + 1,
			),
			file: basename(document.fileName),
			titles: starts.map(({ title }) => title),
		};
	}
}
