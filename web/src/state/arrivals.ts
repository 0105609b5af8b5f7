// Takes in files that come together. None replaces one of the user's, and they go on
// referring to one another under whatever names they get.
import { batch } from "@preact/signals";
import type { Description } from "../../generated/Description";
import type { Core } from "./core";
import type { Files } from "./files";
import { haveSameContents, type SavedFile, type WorkFile } from "./format";
import type { Kinds } from "./kinds";
import { freeName, isNumberedCopy, stemOf } from "./names";

export interface Needs {
	core: Core;
	files: Files;
	kinds: Kinds;
}

interface Arrival {
	given: SavedFile;
	description: Description;
	/** As it is to be here. */
	placed: SavedFile;
	/** The file that the user has already, if it is the same. */
	twin?: WorkFile;
}

export interface Received {
	/** The name that it came with. */
	givenName: string;
	file: WorkFile;
	/** Whether its text was changed to follow files that were renamed. */
	wasRelinked: boolean;
}

const isSpecification = ({ description }: Arrival): boolean =>
	description.language === "specification";

/** A file is placed after those that it may refer to. */
function rank(arrival: Arrival): number {
	if (isSpecification(arrival)) return 2;
	return arrival.given.settings.os === "" ? 0 : 1;
}

/** `subject` names the program that all the specifications are for, as in a link. */
export async function receive(
	needs: Needs,
	given: SavedFile[],
	subject?: string,
): Promise<Received[]> {
	const { files, kinds } = needs;
	const describe = async (file: SavedFile): Promise<Arrival> => ({
		given: file,
		placed: file,
		description: await kinds.describe(file),
	});
	const arrivals = await Promise.all(given.map(describe));

	const placing = new Placing(needs, arrivals, subject);
	for (const arrival of arrivals.toSorted((a, b) => rank(a) - rank(b)))
		await placing.place(arrival);

	return batch(() =>
		arrivals.map(({ given, placed, twin, description }) => {
			const file = files.withId(twin?.id) ?? files.add(placed);
			const wasRelinked = placed.text !== given.text;
			if (!wasRelinked) kinds.learn(file.id, description);
			return { givenName: given.name, file, wasRelinked };
		}),
	);
}

class Placing {
	/** The new name of each file that could not keep its own. */
	private readonly renamed = new Map<string, string>();
	private readonly claimed = new Set<string>();

	constructor(
		private readonly needs: Needs,
		private readonly arrivals: Arrival[],
		private readonly subject: string | undefined,
	) {}

	async place(arrival: Arrival): Promise<void> {
		const file = await this.relinked(arrival);
		arrival.twin = this.twinOf(file);
		const name = arrival.twin?.name ?? this.nameFor(file);
		arrival.placed = { ...file, name };

		// Of two files with one name, the first is the one that others refer to.
		const isFirst = this.arrivalNamed(file.name) === arrival;
		if (isFirst && name !== file.name) this.renamed.set(file.name, name);
		this.claimed.add(name);
	}

	private arrivalNamed(name: string): Arrival | undefined {
		return this.arrivals.find(({ given }) => given.name === name);
	}

	private nameHere(name: string): string {
		return this.renamed.get(name) ?? name;
	}

	private async relinked(arrival: Arrival): Promise<SavedFile> {
		const { given } = arrival;
		const os = this.nameHere(given.settings.os);
		const file = { ...given, settings: { ...given.settings, os } };
		if (!isSpecification(arrival)) return file;

		file.belongsTo = this.nameHere(this.ownerOf(given));
		if (this.renamed.size > 0) {
			const renamed = Object.fromEntries(this.renamed);
			const { connection } = this.needs.core;
			const { text } = given;
			file.text = await connection.ask({ ask: "relink", text, renamed });
		}
		return file;
	}

	/** The given name of the program that a specification comes with, or nothing. */
	private ownerOf({ name, belongsTo }: SavedFile): string {
		if (this.subject !== undefined) return this.subject;
		if (belongsTo !== "") return belongsTo;

		// Names that are alike say so by themselves, unless one of them changes.
		const namesake = this.arrivals.find(
			(it) => !isSpecification(it) && stemOf(it.given.name) === stemOf(name),
		)?.given.name;
		if (namesake === undefined) return "";
		const mayPart =
			this.renamed.has(namesake) || this.needs.files.isTaken(name);
		return mayPart ? namesake : "";
	}

	/** Opening the same file twice makes no second copy. A name that is free is always taken. */
	private twinOf(file: SavedFile): WorkFile | undefined {
		const { files } = this.needs;
		if (!files.isTaken(file.name)) return undefined;

		const isEarlierCopy = ({ name }: WorkFile) =>
			isNumberedCopy(name, file.name) && !this.arrivalNamed(name);
		const candidates = files.all.value.filter(
			(old) => old.name === file.name || isEarlierCopy(old),
		);

		const isOwnerAsGiven = this.arrivalNamed(file.belongsTo) !== undefined;
		return candidates.find((old) => {
			const belongsTo = old.belongsTo || (isOwnerAsGiven ? file.belongsTo : "");
			return haveSameContents({ ...old, belongsTo }, file);
		});
	}

	private nameFor({ name }: SavedFile): string {
		const isTaken = (candidate: string) =>
			this.needs.files.isTaken(candidate) ||
			this.claimed.has(candidate) ||
			(candidate !== name && this.arrivalNamed(candidate) !== undefined);
		return freeName(name, isTaken);
	}
}
