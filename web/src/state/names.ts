// Files' names. Which language a file is in is the core's to say: see `kinds.ts`.

/** The last dot and what follows it, or else the end of the name. */
const ENDING = /(\.[^.]*)?$/;

export const UNTITLED = "untitled.pep";

export const stemOf = (name: string): string => name.replace(ENDING, "");

/** `name`, or else the first of `a-2.pep`, `a-3.pep` and so on that is not taken. */
export function freeName(
	name: string,
	isTaken: (name: string) => boolean,
): string {
	let free = name;
	for (let number = 2; isTaken(free); number++)
		free = name.replace(ENDING, `-${number}$1`);
	return free;
}

/** Whether `freeName` could have made `copy` of `name`. */
export const isNumberedCopy = (copy: string, name: string): boolean =>
	copy !== name && copy.replace(/-\d+(\.[^.]*)?$/, "$1") === name;
