// What a result was made from. A run, a score or a comparison keeps its origin,
// and is shown as true only while the same origin would be found again.
import type { Files } from "./files";
import type { SavedFile, WorkFile } from "./format";
import type { Kinds } from "./kinds";

export interface Origin {
	/** As it was then. */
	program: WorkFile;
	specification?: WorkFile;
	/** Each name, text and option that the result depends on. */
	parts: unknown[];
}

export type Standing =
	| "current"
	/** It is of this program and specification, but something has changed. */
	| "outdated"
	/** It is of another program or specification. */
	| "foreign";

export function standingOf(then: Origin, now: Origin | undefined): Standing {
	const isOfTheSame =
		then.program.id === now?.program.id &&
		then.specification?.id === now.specification?.id;
	if (!isOfTheSame) return "foreign";

	const isUnchanged =
		then.parts.length === now.parts.length &&
		then.parts.every((part, index) => part === now.parts[index]);
	return isUnchanged ? "current" : "outdated";
}

export class Origins {
	constructor(
		private readonly files: Files,
		private readonly kinds: Kinds,
	) {}

	/** The comparison brings its own input. */
	ofComparison(program: WorkFile): Origin {
		return { program, parts: this.partsOfProgram(program) };
	}

	/** The towers, the picture, the registers and the terminal are all views of a run. */
	ofRun(program: WorkFile): Origin {
		const { input, inputEnds, checks } = program;
		const parts = [...this.partsOfProgram(program), input, inputEnds, checks];
		return { program, parts };
	}

	ofScore(program: WorkFile, specification: WorkFile): Origin {
		const parts = [
			specification.name,
			...this.partsOfProgram(program),
			...this.partsOfSpecification(specification),
		];
		return { program, specification, parts };
	}

	/** A case that is being debugged outlives edits to the program: they are what it is for. */
	ofCase(program: WorkFile, specification: WorkFile | undefined): Origin {
		if (!specification) return { program, parts: [] };

		const settings = JSON.stringify(program.settings);
		const parts = [settings, ...this.partsOfSpecification(specification)];
		return { program, specification, parts };
	}

	private partsOfProgram({ name, text, settings }: SavedFile): unknown[] {
		const system = this.files.named(settings.os);
		return [name, text, JSON.stringify(settings), system?.text];
	}

	private partsOfSpecification(specification: WorkFile): unknown[] {
		const used = this.kinds.namedBy(specification, [
			"solution",
			"support",
			"data",
		]);
		const texts = used.map((name) => this.files.named(name)?.text);
		return [specification.text, ...texts];
	}
}
