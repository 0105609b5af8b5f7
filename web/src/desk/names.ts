// Hides who a student is, while marking.

const SHORTEST_WORD = 3;
const WORD = /[\p{L}\p{N}]+/gu;
/** It finds both words of `AnnAsh`. */
const CAPITALISED = /\p{Lu}\p{Ll}+/gu;

export interface Person {
	id: string;
	name: string;
}

/** For each place in the class, a number from 1. They are shuffled, alike for the same `seed`. */
export function aliasesOf(count: number, seed: string): number[] {
	let state = 1;
	const stir = (by: number): number => {
		state = (Math.imul(state, 1103515245) + by) >>> 0;
		return state / 2 ** 32;
	};
	for (const character of seed) stir(character.charCodeAt(0));

	const aliases: number[] = [];
	for (let alias = 1; alias <= count; alias++)
		aliases.splice(Math.floor(stir(12345) * alias), 0, alias);
	return aliases;
}

/** Covers each word that is part of the name or the id. A system may run a name's words together. */
export function masked(text: string, { id, name }: Person): string {
	const parts = `${name} ${id}`.toLowerCase().split(/[^\p{L}\p{N}]+/u);
	const isTheirs = (word: string) =>
		parts.some((it) => it.startsWith(word) || it.endsWith(word));
	const cover = (word: string) =>
		word.length >= SHORTEST_WORD && isTheirs(word.toLowerCase()) ? "•••" : word;
	return text.replace(WORD, cover).replace(CAPITALISED, cover);
}
