// The core in a thread of its own, and the files and settings that it needs.
import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Worker } from "node:worker_threads";
import { Uri, window, workspace } from "vscode";
import type { MachineOptions } from "../../../web/generated/MachineOptions";
import type { Question } from "../../../web/generated/Question";
import type {
	AnswerTo,
	FromWorker,
	ToWorker,
} from "../../../web/src/core/host";

const compiled = new WebAssembly.Module(
	readFileSync(join(__dirname, "core.wasm")),
);

export class Core {
	private readonly worker = new Worker(join(__dirname, "worker.js"));

	constructor(receive: (text: string) => void, onCrash: (why: string) => void) {
		const crash = (why: unknown) => {
			this.dispose();
			onCrash(`Pep/9 stopped working: ${why}`);
		};
		this.worker.on("message", ({ from, text }: FromWorker) =>
			from === "crash" ? crash(text) : receive(text),
		);
		this.worker.on("error", crash);
		this.send({ to: "start", module: compiled });
	}

	send(message: ToWorker): void {
		this.worker.postMessage(message);
	}

	/** Hands over files as they stand in the editor, or else on disk. The core names one that is missing. */
	async store(...names: (string | undefined)[]): Promise<void> {
		for (const name of names.flatMap((it) => it || [])) {
			const open = workspace.textDocuments.find(
				(it) => (it.isDirty || it.isUntitled) && nameOf(it.uri) === name,
			);
			const read = async () =>
				open
					? Buffer.from(open.getText())
					: await workspace.fs.readFile(Uri.file(name));
			this.send({
				to: "store",
				name,
				bytes: await read().catch(() => undefined),
			});
		}
	}

	dispose(): void {
		this.worker.terminate();
	}
}

export const nameOf = (uri: Uri): string =>
	uri.scheme === "untitled" ? uri.toString() : uri.fsPath;

/** A relative path starts from the workspace folder, or else from the open file's. */
export function absolute(path: string): string {
	const open = window.activeTextEditor?.document.uri;
	const folder =
		(open && workspace.getWorkspaceFolder(open)) ??
		workspace.workspaceFolders?.[0];
	if (path === "" || path.startsWith("untitled:")) return path;
	return resolve(folder?.uri.fsPath ?? dirname(open?.fsPath ?? "."), path);
}

export function settings(): MachineOptions & { checks: boolean } {
	const given = workspace.getConfiguration("pep9");
	const [quirks, checks] = [
		given.get("quirks", false),
		given.get("checks", true),
	];
	return {
		os: absolute(given.get("os", "")),
		traps: given.get("traps", []),
		defines: [],
		quirks,
		checks,
	};
}

export function ask<Q extends Question>(
	question: Q,
	...files: string[]
): Promise<AnswerTo<Q["ask"]>> {
	return new Promise((fulfil, reject) => {
		const core = new Core((text) => {
			const { ask, answer } = JSON.parse(text);
			core.dispose();
			if (ask === "error") reject(new Error(answer));
			else fulfil(answer);
		}, reject);
		core
			.store(...files)
			.then(() => core.send({ to: "ask", text: JSON.stringify(question) }));
	});
}
