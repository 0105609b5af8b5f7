// Input that is ready before the program asks: prepared in a file, or typed in an earlier run.
import { basename } from "node:path";
import { window, workspace } from "vscode";
import { bytesOf, uriOf } from "./files";

/** A line with its line end, or `null` for the end of the input. */
export type Entry = string | null;

export interface ReadyInput {
	/** Where it comes from, to finish "The input is…". */
	origin: string;
	entries: Entry[];
}

const preparedName = (program: string): string => `${program}.input`;

export class Inputs {
	/** By program: what its latest run that read anything was given. */
	private readonly latest = new Map<string, Entry[]>();

	remember(program: string, entries: Entry[]): void {
		this.latest.set(program, entries);
	}

	same(program: string): ReadyInput | undefined {
		const entries = this.latest.get(program);
		return entries && { origin: "that of the last run", entries: [...entries] };
	}

	async prepared(program: string): Promise<ReadyInput | undefined> {
		const name = preparedName(program);
		if (!(await bytesOf(name))) return undefined;

		const text = (await workspace.openTextDocument(uriOf(name))).getText();
		if (text === "") return undefined;
		const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
		return {
			origin: `from ${basename(name)}`,
			entries: lines.map((line) => `${line}\n`),
		};
	}

	/** Opens a program's prepared input. A new one starts as the input of the last run. */
	async prepare(program: string): Promise<void> {
		const uri = uriOf(preparedName(program));
		if (uri.scheme === "untitled")
			throw new Error("Save the program first, so that its input has a place.");

		const exists = await workspace.fs.stat(uri).then(
			() => true,
			() => false,
		);
		if (!exists) {
			const typed = this.latest.get(program) ?? [];
			await workspace.fs.writeFile(uri, Buffer.from(typed.join("")));
		}
		await window.showTextDocument(uri, { preview: false });
	}
}
