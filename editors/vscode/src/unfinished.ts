// While a piece of a program is being typed, holds back the warnings that its missing lines may mend.
import {
	Disposable,
	debug,
	type TextDocumentChangeEvent,
	type TextEditorSelectionChangeEvent,
	window,
	workspace,
} from "vscode";
import {
	isAtEnd,
	type Warning,
	waits,
} from "../../../web/src/state/unfinished";

interface Published {
	uri: string;
	diagnostics: Warning[];
}

/** From the language server. */
interface Message {
	method?: string;
	params: Published;
}

interface Writing {
	uri: string;
	/** Where the last key left the cursor. */
	line: number;
	before: Warning[];
}

/** The line that a key has left the cursor on. A paste, a fix or an undo brings lines that are finished. */
function lineOfTyping(event: TextDocumentChangeEvent): number | undefined {
	const { document, reason, contentChanges } = event;
	const [change, ...others] = contentChanges;
	const isInEditor = document === window.activeTextEditor?.document;
	if (!change || others.length > 0 || reason || !isInEditor) return undefined;

	const newLines = change.text.split("\n").length - 1;
	if (newLines > 0 && change.text.trim() !== "") return undefined;

	const line = change.range.start.line + newLines;
	const above = document.lineAt(Math.max(line - 1, 0));
	return isAtEnd(document.lineAt(line).text, above.text) ? undefined : line;
}

function isBlank(uri: string): boolean {
	const open = workspace.textDocuments.find((it) => it.uri.toString() === uri);
	return open?.getText().trim() === "";
}

export class Unfinished {
	/** By file: all that the server last found. */
	private readonly latest = new Map<string, Message>();
	private writing: Writing | undefined;

	constructor(private readonly toClient: (message: object) => void) {}

	watch(): Disposable {
		const endWriting = () => this.endWriting();
		return Disposable.from(
			workspace.onDidChangeTextDocument((event) => this.noteEdit(event)),
			window.onDidChangeTextEditorSelection((event) => this.noteMove(event)),
			window.onDidChangeActiveTextEditor(endWriting),
			window.onDidChangeWindowState(({ focused }) => focused || endWriting()),
			debug.onDidStartDebugSession(endWriting),
		);
	}

	/** Takes each message of the server's to the client. */
	pass(message: Message): void {
		if (message.method !== "textDocument/publishDiagnostics") {
			this.toClient(message);
			return;
		}

		const { params } = message;
		// A new file's missing .END would count as an old error, and stay all the while it is written.
		if (isBlank(params.uri)) params.diagnostics = [];
		this.latest.set(params.uri, message);
		const { writing } = this;
		const isHeld = (warning: Warning) =>
			writing?.uri === params.uri && waits(warning, writing.before);
		const diagnostics = params.diagnostics.filter((it) => !isHeld(it));
		this.toClient({ ...message, params: { ...params, diagnostics } });
	}

	private noteEdit(event: TextDocumentChangeEvent): void {
		const { document, contentChanges } = event;
		if (document.languageId !== "pep9" || contentChanges.length === 0) return;

		const line = lineOfTyping(event);
		if (line === undefined) {
			// The server is about to answer for the new text.
			this.writing = undefined;
			return;
		}

		const uri = document.uri.toString();
		const before =
			this.writing?.before ?? this.latest.get(uri)?.params.diagnostics ?? [];
		this.writing = { uri, line, before };
	}

	private noteMove(event: TextEditorSelectionChangeEvent): void {
		const isInIt =
			event.textEditor.document.uri.toString() === this.writing?.uri;
		const line = event.selections[0]?.active.line;
		if (isInIt && line !== this.writing?.line) this.endWriting();
	}

	private endWriting(): void {
		const whole = this.writing && this.latest.get(this.writing.uri);
		this.writing = undefined;
		if (whole) this.toClient(whole);
	}
}
