// All that the desk stores. Each version must open for good: see docs/desk.md.

/** A student's cells as they were typed, by the names that the core gives them. */
export type Cells = Partial<Record<string, string>>;

export interface ClassSettings {
	title: string;
	/** It changes with the class's files, so that other tabs read them again. */
	revision: string;
	pattern: string;
	outOf: string;
	column: string;
	keepsExisting: boolean;
	hidesNames: boolean;
	/** The cells of the columns that the teacher added to a sheet, from left to right. */
	ownColumns: string[];
	/** The last file of each kind. It is absent before the first. */
	downloaded?: Partial<Record<DownloadKind, { name: string; digest: string }>>;
}

export type DownloadKind = "sheet" | "feedback" | "gradebook";

export interface GivenFile {
	name: string;
	bytes: Uint8Array;
}

export interface ClassFiles {
	/** The name of one of `loose`, or empty. */
	specification: string;
	/** The specification, and the files that it may name. */
	loose: GivenFile[];
	/** The class's zip, then those with later work. */
	zips: GivenFile[];
	earlier: GivenFile[];
	gradebook: (GivenFile & { titles: string[] }) | null;
}

interface Contents {
	marks: Cells;
	class: ClassSettings;
	files: ClassFiles;
}

type Kind = keyof Contents;

export const NEW_SETTINGS: ClassSettings = {
	title: "",
	revision: "",
	pattern: "",
	outOf: "",
	column: "",
	keepsExisting: false,
	hidesNames: false,
	ownColumns: [],
};

export const NO_FILES: ClassFiles = {
	specification: "",
	loose: [],
	zips: [],
	earlier: [],
	gradebook: null,
};

/** The first turns version 1 into version 2, and so on. To change the format, add one. */
const MIGRATIONS: ((kind: Kind, contents: object) => object)[] = [];
const VERSION = MIGRATIONS.length + 1;

const hasFieldsOf = (model: object, contents: object): boolean =>
	Object.entries(model).every(
		([key, value]) => typeof Reflect.get(contents, key) === typeof value,
	);

const IS_SOUND: Record<Kind, (contents: object) => boolean> = {
	marks: (cells) => Object.values(cells).every((it) => typeof it === "string"),
	class: (settings) => hasFieldsOf(NEW_SETTINGS, settings),
	files: (files) => hasFieldsOf(NO_FILES, files),
};

export function wrap<K extends Kind>(kind: K, contents: Contents[K]): object {
	return { format: `pep9-desk-${kind}`, version: VERSION, contents };
}

/** `stored` is what `wrap` gave, or its JSON. Throws with the reason if it cannot be read. */
export function unwrap<K extends Kind>(kind: K, stored: unknown): Contents[K] {
	const damaged = new Error("what is stored is damaged");
	let whole: Record<string, unknown>;
	try {
		whole = Object(typeof stored === "string" ? JSON.parse(stored) : stored);
	} catch {
		throw damaged;
	}

	const { format, version, contents } = whole;
	if (
		format !== `pep9-desk-${kind}` ||
		typeof version !== "number" ||
		version < 1
	)
		throw damaged;
	if (version > VERSION)
		throw new Error("what is stored is from a newer version of this page");
	if (typeof contents !== "object" || contents === null) throw damaged;

	let migrated = contents;
	for (const migrate of MIGRATIONS.slice(version - 1))
		migrated = migrate(kind, migrated);
	if (!IS_SOUND[kind](migrated)) throw damaged;
	return migrated as Contents[K];
}
