// Keeps the language server in step with the open file, and holds what it says about it.
import { batch, computed, effect, signal } from "@preact/signals";
import type {
	CodeAction,
	Diagnostic,
	SemanticTokens,
} from "vscode-languageserver-types";
import type { Disassembly } from "../../generated/Disassembly";
import type { Margins } from "../../generated/Margins";
import type { Connection } from "../core/connection";
import { core, listeners } from "./core";
import { fileNamed, files, openFile, program } from "./files";
import { isObjectCode, isProgram, type WorkFile } from "./format";
import { report, tell } from "./notices";

export interface Problem {
	diagnostic: Diagnostic;
	fixes: CodeAction[];
}
interface Findings {
	name: string;
	text: string;
	problems: Problem[];
}
export interface Analysis {
	name: string;
	text: string;
	tokens: number[];
	margins: Margins | null;
	disassembly?: Disassembly;
}

/** A line that is half typed is not an error yet. */
const PATIENCE_MS = 500;

export const analysis = signal<Analysis | undefined>(undefined);
export const problems = signal<Findings | undefined>(undefined);
const printsMoves = signal<Record<string, boolean>>({});
export const isHanoi = computed(
	() =>
		printsMoves.value[program.value.name] ?? program.value.name === "hanoi.pep",
);

let sent:
	| { connection: Connection; uri: string; setup: string; text: string }
	| undefined;
let published: Diagnostic[] = [];
let latest: Findings | undefined;
let version = 0;
let isAnalysing = false;
let patience: ReturnType<typeof setTimeout> | undefined;

listeners.notice = (method, params) => {
	const { uri, diagnostics, message } = params as {
		uri: string;
		diagnostics: Diagnostic[];
		message: string;
	};
	if (method === "textDocument/publishDiagnostics" && uri === sent?.uri)
		published = diagnostics;
	if (method === "window/showMessage") tell(message, { topic: "settings" });
};

function synchronise(): { uri: string } {
	const [connection, { name, text, settings: own }] = [
		core.peek(),
		openFile.peek(),
	];
	const uri = isObjectCode(name) ? "file:///open.pepo" : "file:///open.pep";
	const { os, traps } = program.peek().settings;
	const settings = name === os ? { ...own, traps } : own;
	const setup = JSON.stringify([settings, fileNamed(settings.os)?.text]);
	if (sent?.connection !== connection || sent.setup !== setup) {
		connection.store(files.peek());
		connection.notify("workspace/didChangeConfiguration", { settings });
	}
	const textDocument = { uri, version: ++version };
	if (sent?.connection !== connection || sent.uri !== uri) {
		if (sent?.connection === connection)
			connection.notify("textDocument/didClose", {
				textDocument: { uri: sent.uri },
			});
		connection.notify("textDocument/didOpen", {
			textDocument: { ...textDocument, languageId: "pep9", text },
		});
	} else if (sent.text !== text) {
		connection.notify("textDocument/didChange", {
			textDocument,
			contentChanges: [{ text }],
		});
	}
	sent = { connection, uri, setup, text };
	return { uri };
}

/** A request about the open file as it is now. */
export function request<T>(
	method: string,
	params: object = {},
): Promise<T | null> {
	if (!isProgram(openFile.peek().name)) return Promise.resolve(null);
	return core
		.peek()
		.language(method, { textDocument: synchronise(), ...params });
}

async function diagnose({ name, text }: WorkFile): Promise<Findings> {
	const range = {
		start: { line: 0, character: 0 },
		end: { line: text.length, character: 0 },
	};
	const actions = await request<CodeAction[]>("textDocument/codeAction", {
		range,
	});
	const fixesOf = (diagnostic: Diagnostic) =>
		(actions ?? []).filter(
			(action) =>
				JSON.stringify(action.diagnostics?.[0]) === JSON.stringify(diagnostic),
		);
	const found = isProgram(name) && text.trim() !== "" ? published : [];
	return {
		name,
		text,
		problems: found.map((diagnostic) => ({
			diagnostic,
			fixes: fixesOf(diagnostic),
		})),
	};
}

async function analyse({ name, text, settings }: WorkFile): Promise<Analysis> {
	const connection = core.peek();
	if (isObjectCode(name)) connection.store(files.peek());
	const [tokens, margins, disassembly] = await Promise.all([
		request<SemanticTokens>("textDocument/semanticTokens/full"),
		request<Margins>("pep9/margins"),
		isObjectCode(name)
			? connection
					.ask({ ask: "disassemble", file: name, settings })
					.catch(() => undefined)
			: undefined,
	]);
	return { name, text, tokens: tokens?.data ?? [], margins, disassembly };
}

function showFindings(found: Findings): void {
	const before = problems.peek();
	const isWorse =
		before?.name === found.name &&
		found.problems.length > before.problems.length;
	latest = found;
	if (isWorse) patience = setTimeout(showProblemsNow, PATIENCE_MS);
	else showProblemsNow();
}

function showAnalysis(result: Analysis): void {
	batch(() => {
		analysis.value = result;
		printsMoves.value = {
			...printsMoves.peek(),
			[result.name]: result.margins?.hanoi ?? false,
		};
	});
}

export function showProblemsNow(): void {
	problems.value = latest;
}

/** One analysis at a time, and the last is of the latest text. */
async function refresh(): Promise<void> {
	clearTimeout(patience);
	if (isAnalysing) return;
	isAnalysing = true;
	const [file, connection] = [openFile.peek(), core.peek()];
	const isCurrent = () =>
		file === openFile.peek() && connection === core.peek();
	// Problems are drawn while the core still works on the colours.
	await Promise.all([
		diagnose(file).then((found) => isCurrent() && showFindings(found)),
		analyse(file).then((result) => isCurrent() && showAnalysis(result)),
	]).catch(report);
	isAnalysing = false;
	if (!isCurrent()) return refresh();
}

effect(() => {
	void [openFile.value, core.value];
	queueMicrotask(refresh);
});
