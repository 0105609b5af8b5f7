// Which file is the program, and which specifications are its own.
import { computed, effect, signal } from "@preact/signals";
import type { Files } from "./files";
import type { FileId, SavedFile, WorkFile } from "./format";
import type { Kinds } from "./kinds";
import { stemOf } from "./names";
import { type Origin, type Origins, standingOf } from "./origins";
import type { Preferences } from "./preferences";

interface Needs {
	files: Files;
	kinds: Kinds;
	origins: Origins;
	preferences: Preferences;
}

/** A doubt has no value, so it cannot be used as if it were sure. */
export type Guess<T> =
	{ isSure: true; value: T } | { isSure: false; because: string };

const sure = <T>(value: T): Guess<T> => ({ isSure: true, value });
const inDoubt = (because: string): Guess<never> => ({ isSure: false, because });

/** A failing case, whose input and settings stand in for the program's own until it is put aside. */
export interface Trial {
	title: string;
	given: Pick<SavedFile, "input" | "inputEnds"> &
		Partial<Pick<SavedFile, "settings">>;
	origin: Origin;
}

export class Programs {
	private readonly lastShown = signal<FileId | undefined>(undefined);
	private readonly chosenTrial = signal<Trial | undefined>(undefined);

	/** The program that Settings, the prepared input, the tests and the towers are of. */
	readonly inHand = computed(() => this.findInHand());
	/** The same, where a doubt needs no words. */
	readonly current = computed(() => {
		const guess = this.inHand.value;
		return guess.isSure ? guess.value : undefined;
	});
	/** What Run runs. */
	readonly toRun = computed(() => this.findToRun());

	/** It ends by itself when the case that it was taken from changes. */
	readonly trial = computed(() => {
		const trial = this.chosenTrial.value;
		const program = this.current.value;
		if (!trial || !program) return undefined;

		const { files, origins } = this.needs;
		const specification = files.withId(trial.origin.specification?.id);
		const now = origins.ofCase(program, specification);
		return standingOf(trial.origin, now) === "current" ? trial : undefined;
	});

	constructor(private readonly needs: Needs) {
		const { files, kinds, preferences } = needs;
		this.lastShown.value = files.named(preferences.get("program") ?? "")?.id;

		effect(() => {
			const shown = files.shown.value;
			if (kinds.of(shown) !== undefined && this.current.value === shown)
				this.lastShown.value = shown.id;
		});
		const lastName = computed(() => files.withId(this.lastShown.value)?.name);
		effect(() => preferences.set("program", lastName.value ?? ""));
	}

	/** `program` with the input and the settings that a run of it gets. */
	asRun(program: WorkFile): WorkFile {
		return { ...program, ...this.trial.value?.given };
	}

	chooseTrial(trial: Trial | undefined): void {
		this.chosenTrial.value = trial;
	}

	/** The program that it came with, or that it names, or that has its name but for the ending. */
	ownerOf(specification: WorkFile): WorkFile | undefined {
		const { files, kinds } = this.needs;
		const [subject] = kinds.namedBy(specification, ["subject"]);
		const programs = files.all.value.filter((file) =>
			kinds.suits(file, specification),
		);
		const named = (name: string) => programs.find((it) => it.name === name);

		const cameWith = named(specification.belongsTo);
		if (cameWith) return cameWith;
		if (subject !== undefined) return named(subject);

		const stem = stemOf(specification.name);
		const namesakes = programs.filter(({ name }) => stemOf(name) === stem);
		return (
			namesakes.find(({ id }) => id === this.lastShown.value) ?? namesakes[0]
		);
	}

	specifications(): WorkFile[] {
		const { files, kinds } = this.needs;
		return files.all.value.filter((it) => kinds.of(it) === "specification");
	}

	specificationsOf({ id }: WorkFile): WorkFile[] {
		return this.specifications().filter((it) => this.ownerOf(it)?.id === id);
	}

	private findInHand(): Guess<WorkFile> {
		const { files, kinds } = this.needs;
		const shown = files.shown.value;
		if (kinds.of(shown) === "microcode") return sure(shown);

		const isSpecification = kinds.of(shown) === "specification";
		const programs = files.all.value.filter((file) =>
			isSpecification ? kinds.suits(file, shown) : kinds.isCode(file),
		);
		const last = programs.find(({ id }) => id === this.lastShown.value);

		// A step into a trap handler shows the system, but the run is still the program's.
		if (kinds.isCode(shown))
			return sure(last && this.isSystemOf(last, shown) ? last : shown);

		const owner = isSpecification ? this.ownerOf(shown) : undefined;
		const only = programs.length === 1 ? programs[0] : undefined;
		const found = owner ?? last ?? only;
		if (found) return sure(found);

		const advice = programs.length > 0 ? "Choose one's tab" : "Open one";
		return inDoubt(`${shown.name} is not a program. ${advice} first.`);
	}

	private isSystemOf(program: WorkFile, file: WorkFile): boolean {
		const trial = this.chosenTrial.value;
		const isTried = trial?.origin.program.id === program.id;
		const systems = [program.settings.os, isTried && trial.given.settings?.os];
		return systems.includes(file.name);
	}

	private findToRun(): Guess<WorkFile> {
		const { files, kinds } = this.needs;
		const shown = files.shown.value;

		if (kinds.of(shown) === "data")
			return inDoubt(
				`${shown.name} is the input or output of a test case, not a program. Choose a program's tab first.`,
			);

		const program = this.current.value;
		if (program && kinds.of(program) === "microcode")
			return inDoubt(
				`${program.name} is microcode, which has no such command.`,
			);
		if (program && kinds.isSystem(program))
			return inDoubt(
				`${program.name} has a .BURN, so it is an operating system and does not run alone. Choose it in a program's Settings, and run that program.`,
			);
		return this.inHand.value;
	}
}
