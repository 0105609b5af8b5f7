// The results of a class's tests. Slow tests take minutes, so a reload takes their results from
// storage. They can always be made again, and serve only the very core and files that made them.
import type { Typed } from "../../generated/Typed";
import type { Setup } from "./opening";

export interface Results {
	/** The marks at that time, since one may say which file to grade. */
	typed: Typed[];
	/** Each has the results of some students, as the request `help` gives them. */
	batches: string[];
}

/** All else that decides the results. */
export type Origin = (string | Uint8Array)[];

export interface KeptResults extends Results {
	origin: Origin;
}

/** An origin holds a copy of the files, which must not crowd out the files themselves. */
const MOST_BYTES = 32 << 20;

/** A class that is too large to keep results for has none. */
export function originOf(
	coreDigest: string,
	{ files, settings }: Setup,
): Origin | undefined {
	const { specification, loose, zips } = files;
	const all = [...loose, ...zips];
	const size = all.reduce((sum, { bytes }) => sum + bytes.length, 0);
	if (size > MOST_BYTES) return undefined;

	const contents = all.flatMap(({ name, bytes }) => [name, bytes]);
	const { pattern, outOf } = settings;
	return [coreDigest, specification, pattern, outOf, ...contents];
}

/** IndexedDB compares lists of strings and bytes, as it does its keys. */
export function isSameOrigin(one: Origin, other: Origin): boolean {
	return indexedDB.cmp(one, other) === 0;
}
