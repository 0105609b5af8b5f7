// The one format of a saved file, an export and a link. Each version must open for good: see docs/page.md.
import type { MachineOptions } from "../../generated/MachineOptions";

export interface WorkFile {
	name: string;
	text: string;
	/** Prepared input. */
	input: string;
	/** Whether the program finds the end of the input after it, or asks for more. */
	inputEnds: boolean;
	checks: boolean;
	settings: MachineOptions;
}

const FORMAT = "pep9-files";
const VERSION = 1;
export const LARGEST_FILE = 1 << 20;
export const LARGEST_BUNDLE = 8 << 20;
export const MOST_FILES = 200;

export function newFile(name: string, text: string): WorkFile {
	const settings = { os: "", traps: [], defines: [], quirks: false };
	return { name, text, input: "", inputEnds: false, checks: true, settings };
}

export const isObjectCode = (name: string): boolean => /\.pepo$/i.test(name);
export const isSpecification = (name: string): boolean => /\.toml$/i.test(name);
export const isProgram = (name: string): boolean => /\.pepo?$/i.test(name);

export function nameFault(name: string): string | undefined {
	if (name.trim() === "") return "A file needs a name.";
	if (name.length > 200) return "A name has at most 200 characters.";
	return /[/\\\p{Cc}\p{Cs}]/u.test(name)
		? "A name cannot hold a slash or a control character."
		: undefined;
}

export function write(files: WorkFile[]): string {
	return JSON.stringify({ format: FORMAT, version: VERSION, files });
}

function hasShape(value: unknown, model: unknown): boolean {
	if (Array.isArray(model))
		return (
			Array.isArray(value) && value.every((item) => typeof item === "string")
		);
	if (typeof model !== "object" || model === null)
		return typeof value === typeof model;
	return Object.entries(model).every(([key, part]) =>
		hasShape((value as Record<string, unknown> | null)?.[key], part),
	);
}

export function read(text: string): WorkFile[] {
	let whole: { format?: unknown; version?: unknown; files?: unknown } | null;
	try {
		whole = JSON.parse(text);
	} catch {
		throw new Error("it is damaged");
	}
	if (whole?.format !== FORMAT) throw new Error("it was not made by this page");
	if (whole.version !== VERSION)
		throw new Error("it was made by a newer version of this page");
	const { files } = whole;
	const isSound = (file: WorkFile) =>
		hasShape(file, newFile("", "")) && !nameFault(file.name);
	if (!Array.isArray(files) || files.length === 0 || !files.every(isSound))
		throw new Error("it is damaged");
	if (files.length > MOST_FILES)
		throw new Error(`it holds more than ${MOST_FILES} files`);
	return files;
}
