// The one format of a saved file, an export and a link. Each version must open for good: see docs/page.md.
import type { MachineOptions } from "../../generated/MachineOptions";
import { migrate, VERSION } from "./migrations";

export interface SavedFile {
	name: string;
	/** With LF at the end of its lines. */
	text: string;
	/** What ended its lines when it was opened, and does again in a download. */
	lineEnd: string;
	/** Prepared input. */
	input: string;
	/** Whether the program finds the end of the input after it, or asks for more. */
	inputEnds: boolean;
	checks: boolean;
	settings: MachineOptions;
	/** For a specification, the name of the program that it came with. Otherwise empty. */
	belongsTo: string;
}

/** It stays through a rename, and is the same in every tab. It never leaves the browser. */
export type FileId = string & { readonly brand: "FileId" };

export interface WorkFile extends SavedFile {
	id: FileId;
}

export interface Bundle {
	files: SavedFile[];
	/** In storage, where a bundle holds one file, that file's id. */
	id?: FileId;
}

const FORMAT = "pep9-files";
const LINE_ENDS = ["\n", "\r\n", "\r"];
const LONGEST_NAME = 200;
const MOST_FILES = 200;
export const LARGEST_FILE = 1 << 20;
export const LARGEST_BUNDLE = 8 << 20;

export const tooLarge = (limit: number): Error =>
	new Error(`it is larger than the limit of ${limit >> 20} MiB`);

export function newFile(name: string, text: string): SavedFile {
	return {
		name,
		text,
		lineEnd: "\n",
		input: "",
		inputEnds: false,
		checks: true,
		settings: { os: "", traps: [], defines: [], quirks: false },
		belongsTo: "",
	};
}

/** Only what is saved of a file, always in the same order. */
function savedPart(file: SavedFile): SavedFile {
	const { name, text, lineEnd, input, inputEnds, checks, belongsTo } = file;
	const { os, traps, defines, quirks } = file.settings;
	const settings = { os, traps, defines, quirks };
	return { name, text, lineEnd, input, inputEnds, checks, settings, belongsTo };
}

/** Whether two files are alike in all but their names. */
export function haveSameContents(one: SavedFile, other: SavedFile): boolean {
	const contents = (file: SavedFile) =>
		JSON.stringify({ ...savedPart(file), name: "" });
	return one.text === other.text && contents(one) === contents(other);
}

export function nameFault(name: string): string | undefined {
	if (name.trim() === "") return "A file needs a name.";
	if (name.length > LONGEST_NAME)
		return `A name has at most ${LONGEST_NAME} characters.`;
	if (/[/\\\p{Cc}\p{Cs}]/u.test(name))
		return "A name cannot hold a slash or a control character.";
	return undefined;
}

export function write({ files, id }: Bundle): string {
	const saved = files.map(savedPart);
	return JSON.stringify({ format: FORMAT, version: VERSION, id, files: saved });
}

/** Throws with the reason if `text` cannot be read. */
export function read(text: string): Bundle {
	const damaged = new Error("it is damaged");
	let whole: Record<string, unknown> | null;
	try {
		whole = JSON.parse(text);
	} catch {
		throw damaged;
	}

	if (whole?.format !== FORMAT) throw new Error("it was not made by this page");
	const { version, files, id } = whole;
	if (typeof version !== "number" || !Number.isInteger(version) || version < 1)
		throw damaged;
	if (version > VERSION)
		throw new Error("it was made by a newer version of this page");
	if (!Array.isArray(files) || files.length === 0) throw damaged;
	if (files.length > MOST_FILES)
		throw new Error(`it holds more than ${MOST_FILES} files`);

	let migrated: unknown[];
	try {
		migrated = files.map((file) => migrate(file, version));
	} catch {
		throw damaged;
	}
	if (!migrated.every(isSound)) throw damaged;

	return {
		files: migrated.map(savedPart),
		id: typeof id === "string" ? (id as FileId) : undefined,
	};
}

function isSound(value: unknown): value is SavedFile {
	if (!hasShape(value, newFile("", ""))) return false;
	const { name, lineEnd } = value as SavedFile;
	return nameFault(name) === undefined && LINE_ENDS.includes(lineEnd);
}

/** Every list in a file is a list of strings. */
function hasShape(value: unknown, model: unknown): boolean {
	if (Array.isArray(model))
		return Array.isArray(value) && value.every((it) => typeof it === "string");
	if (typeof model !== "object" || model === null)
		return typeof value === typeof model;

	const fields = value as Record<string, unknown> | null | undefined;
	return Object.entries(model).every(([key, part]) =>
		hasShape(fields?.[key], part),
	);
}
