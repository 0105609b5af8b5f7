// The browser's storage: a key for each file, so that two tabs meet only when they edit the same one.
import { read, type WorkFile, write } from "./format";

const PREFIX = "pep9.file.";

/** What this tab last read or wrote under each name. */
const seen = new Map<string, string | null>();

export const nameOfKey = (key: string | null): string | undefined =>
	key?.startsWith(PREFIX) ? key.slice(PREFIX.length) : undefined;

function attempt<T>(use: () => T): T | undefined {
	try {
		return use();
	} catch {
		return undefined;
	}
}

const stored = (name: string): string | null =>
	attempt(() => localStorage.getItem(PREFIX + name)) ?? null;

/** In the order that their tabs last had. */
export function storedNames(): string[] {
	const names = (attempt(() => Object.keys(localStorage)) ?? [])
		.flatMap((key) => nameOfKey(key) ?? [])
		.sort();
	const ordered = (preference("order") ?? "")
		.split("/")
		.filter((name) => names.includes(name));
	return [...new Set([...ordered, ...names])];
}

/** Throws if it cannot be read, and then leaves it as it is. */
export function load(name: string): WorkFile | undefined {
	const text = stored(name);
	const file = text === null ? undefined : read(text)[0];
	seen.set(name, text);
	return file && { ...file, name };
}

export const wasChangedElsewhere = (name: string): boolean =>
	![null, seen.get(name)].includes(stored(name));

/** Throws if storage is full or forbidden. */
export function save(file: WorkFile): void {
	const text = write([file]);
	localStorage.setItem(PREFIX + file.name, text);
	seen.set(file.name, text);
}

export function forget(name: string): void {
	if (!wasChangedElsewhere(name))
		attempt(() => localStorage.removeItem(PREFIX + name));
	seen.delete(name);
}

/** A preference is a convenience, and may be lost. */
export const preference = (key: string): string | undefined =>
	attempt(() => localStorage.getItem(`pep9.prefer.${key}`)) ?? undefined;
export const prefer = (key: string, value: string): void =>
	attempt(() => localStorage.setItem(`pep9.prefer.${key}`, value));
