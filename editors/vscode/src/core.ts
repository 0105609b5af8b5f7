// The core in a thread of its own, and the settings that it needs.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { workspace } from "vscode";
import type { MachineOptions } from "../../../web/generated/MachineOptions";
import type { Question } from "../../../web/generated/Question";
import type {
	AnswerTo,
	FromWorker,
	ToWorker,
} from "../../../web/src/core/host";
import { absolute, bytesOf } from "./files";
import { oneSpelling } from "./paths";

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

	/** Hands over files as they are now. The core names one that is missing. */
	async store(...names: (string | undefined)[]): Promise<void> {
		for (const name of names) {
			if (!name) continue;
			const bytes = await bytesOf(name);
			this.send({ to: "store", name: oneSpelling(name), bytes });
		}
	}

	dispose(): void {
		this.worker.terminate();
	}
}

export function machineOptions(): MachineOptions {
	const given = workspace.getConfiguration("pep9");
	return {
		os: absolute(given.get("os", "")),
		traps: given.get("traps", []),
		defines: [],
		quirks: given.get("quirks", false),
	};
}

/** Asks a core of its own, which is given `files` first. */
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
