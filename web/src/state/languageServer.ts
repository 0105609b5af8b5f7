// Keeps the language server in step with the file that is shown, the one file that it has open.
import type { CodeAction, Diagnostic } from "vscode-languageserver-types";
import type { MachineOptions } from "../../generated/MachineOptions";
import type { Connection } from "../core/connection";
import type { Core } from "./core";
import type { Files } from "./files";
import type { WorkFile } from "./format";
import type { Kind, Kinds } from "./kinds";
import type { Microcode } from "./microcode";
import type { Notices } from "./notices";
import type { Programs } from "./programs";
import { reasonOf } from "./wording";

export interface Needs {
	core: Core;
	files: Files;
	kinds: Kinds;
	programs: Programs;
	microcode: Microcode;
	notices: Notices;
}

const URIS: Partial<Record<Kind, string>> = {
	source: "file:///open.pep",
	object: "file:///open.pepo",
	microcode: "file:///open.pepcpu",
};

/** What the server was last told. */
interface Told {
	connection: Connection;
	uri: string;
	text: string;
	/** The options, and the text of the operating system. */
	setup: string;
	/** Those of this text and setup, once they have been asked for. */
	fixes?: Promise<CodeAction[] | null>;
}

function ask<T>(told: Told, method: string, params: object): Promise<T> {
	const textDocument = { uri: told.uri };
	return told.connection.language(method, { textDocument, ...params });
}

function quickFixesOf(told: Told): Promise<CodeAction[] | null> {
	if (told.fixes) return told.fixes;

	const range = {
		start: { line: 0, character: 0 },
		end: { line: told.text.length, character: 0 },
	};
	const context = { only: ["quickfix"] };
	told.fixes = ask(told, "textDocument/codeAction", { range, context });
	// A failure is reported by whoever waits for them, and the next to want them asks again.
	told.fixes.catch(() => {
		told.fixes = undefined;
	});
	return told.fixes;
}

export class LanguageServer {
	/** The diagnostics of the text that it was last sent. */
	published: Diagnostic[] = [];
	private told: Told | undefined;
	private version = 0;

	constructor(private readonly needs: Needs) {
		needs.core.listen({
			notice: (method, params) => this.onNotice(method, params),
		});
	}

	/** A request about the shown file as it is now. One that is not code gets no answer. */
	async request<T>(method: string, params: object = {}): Promise<T | null> {
		const told = this.tellShown();
		return told ? ask(told, method, params) : null;
	}

	/** For the whole of the shown file. By the time that they come, so have its diagnostics. */
	async quickFixes(): Promise<CodeAction[] | null> {
		const told = this.tellShown();
		return told ? quickFixesOf(told) : null;
	}

	/** Starts on the quick fixes of the text that the shown file is about to have. */
	foresee(text: string): void {
		const { told } = this;
		if (told?.connection !== this.needs.core.connection) return;

		this.sendText(told, text);
		quickFixesOf(told);
	}

	/** All beside its text that the answers about `file` depend on. */
	setupOf(file: WorkFile): string {
		const options = this.optionsOf(file);
		return JSON.stringify([options, this.needs.files.named(options.os)?.text]);
	}

	/** An operating system is read with the trap names of the program that runs under it. */
	private optionsOf(file: WorkFile): MachineOptions & { bus?: 1 | 2 } {
		const { name, settings } = file;
		if (this.needs.microcode.usualBus(file) === "twoByte")
			return { ...settings, bus: 2 };

		const program = this.needs.programs.current.value?.settings;
		if (program?.os !== name) return settings;
		return { ...settings, traps: program.traps };
	}

	private tellShown(): Told | undefined {
		const { files, kinds } = this.needs;
		const file = files.shown.value;
		const kind = kinds.of(file);
		const uri = kind && URIS[kind];
		if (!uri) return undefined;

		this.synchronise(file, uri);
		return this.told;
	}

	private synchronise(file: WorkFile, uri: string): void {
		const { connection } = this.needs.core;
		const told = this.told?.connection === connection ? this.told : undefined;
		const { text } = file;
		const setup = this.setupOf(file);

		if (told?.setup !== setup) {
			const settings = this.optionsOf(file);
			connection.store(this.needs.files.all.value);
			connection.notify("workspace/didChangeConfiguration", { settings });
		}

		if (told?.uri === uri) {
			if (told.setup !== setup) told.fixes = undefined;
			told.setup = setup;
			this.sendText(told, text);
			return;
		}

		if (told)
			connection.notify("textDocument/didClose", {
				textDocument: { uri: told.uri },
			});
		this.told = { connection, uri, text, setup };
		connection.notify("textDocument/didOpen", {
			textDocument: { uri, version: ++this.version, languageId: "pep9", text },
		});
	}

	private sendText(told: Told, text: string): void {
		if (told.text === text) return;

		told.text = text;
		told.fixes = undefined;
		told.connection.notify("textDocument/didChange", {
			textDocument: { uri: told.uri, version: ++this.version },
			contentChanges: [{ text }],
		});
	}

	private onNotice(method: string, params: unknown): void {
		if (method === "textDocument/publishDiagnostics") {
			const news = params as { uri: string; diagnostics: Diagnostic[] };
			if (news.uri === this.told?.uri) this.published = news.diagnostics;
		}

		if (method === "window/showMessage") {
			const { message } = params as { message: string };
			const text = reasonOf(message.replace(/^pep9 /, ""));
			this.needs.notices.tell(text, { topic: "settings" });
		}
	}
}
