// What kind of file each one is. The core decides, and its answers are kept here.
import { computed, effect, signal } from "@preact/signals";
import type { Description } from "../../generated/Description";
import type { Language } from "../../generated/Language";
import type { Role } from "../../generated/Role";
import type { Connection } from "../core/connection";
import type { Core } from "./core";
import type { Files } from "./files";
import type { FileId, SavedFile, WorkFile } from "./format";
import type { Notices } from "./notices";

interface Needs {
	core: Core;
	files: Files;
	notices: Notices;
}

/** Data is a file that a specification takes a case's input or output from. */
export type Kind = Language | "data";

interface Question {
	file: WorkFile;
	connection: Connection;
	answered: Promise<void>;
}

export class Kinds {
	/** It changes only when an answer does, so typing redraws nothing that depends on it. */
	private readonly answers = signal(new Map<FileId, Description>());
	private readonly questions = new Map<FileId, Question>();
	private readonly dataNames = computed(() => {
		const names = this.needs.files.all.value.flatMap((file) =>
			this.namedBy(file, ["data"]),
		);
		return names.join("/");
	});

	constructor(private readonly needs: Needs) {
		effect(() => {
			const connection = needs.core.current.value;
			for (const file of needs.files.all.value) this.update(file, connection);
		});
	}

	/** Undefined for the moment until the core has first seen the file. */
	of(file: WorkFile): Kind | undefined {
		if (this.dataNames.value.split("/").includes(file.name)) return "data";
		return this.answers.value.get(file.id)?.language;
	}

	/** Source or object code, as a file is taken to be until the core has seen it. */
	isCode(file: WorkFile): boolean {
		const kind = this.of(file);
		return kind === undefined || kind === "source" || kind === "object";
	}

	/** Whether it is of the language that `specification` tests. */
	suits(file: WorkFile, specification: WorkFile): boolean {
		const answer = this.answers.value.get(specification.id);
		return answer?.testsMicrocode
			? this.of(file) === "microcode"
			: this.isCode(file);
	}

	/** Code or microcode. */
	isProgram(file: WorkFile): boolean {
		return this.isCode(file) || this.of(file) === "microcode";
	}

	isSystem(file: WorkFile): boolean {
		return this.answers.value.get(file.id)?.isSystem ?? false;
	}

	printsMoves(file: WorkFile): boolean | undefined {
		return this.answers.value.get(file.id)?.printsMoves;
	}

	/** The names of the files that a specification has in these roles. */
	namedBy(file: WorkFile, roles: Role[]): string[] {
		const references = this.answers.value.get(file.id)?.references ?? [];
		return references.flatMap((it) => (roles.includes(it.role) ? it.name : []));
	}

	/** Waits until every answer is of its file's present name and text. */
	async settled(): Promise<void> {
		await Promise.all([...this.questions.values()].map((it) => it.answered));
	}

	describe({ name, text }: SavedFile): Promise<Description> {
		return this.needs.core.connection.ask({ ask: "describe", name, text });
	}

	learn(id: FileId, description: Description): void {
		const answers = this.answers.peek();
		if (JSON.stringify(answers.get(id)) === JSON.stringify(description)) return;
		this.answers.value = new Map(answers).set(id, description);
	}

	private update(file: WorkFile, connection: Connection): void {
		const last = this.questions.get(file.id);
		const isAsAsked =
			last?.connection === connection &&
			last.file.name === file.name &&
			last.file.text === file.text;
		if (isAsAsked) return;

		const answered = this.describe(file).then(
			(description) => this.learn(file.id, description),
			this.needs.notices.report,
		);
		this.questions.set(file.id, { file, connection, answered });
	}
}
