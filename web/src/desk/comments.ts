// A student's comment is one cell of the sheet. A line of it that starts with a number and a
// colon is about that line of the program. For a later part, its file and a colon come first.
import type { Cells } from "./format";

const ABOUT_A_LINE = /^\s*([^:]*\.\w+:)??(\d+):\s?/;

interface ProgramLine {
	/** The file with its colon, or empty for the first program. */
	prefix: string;
	line: number;
}

function lineOf(text: string, prefix: string): number | undefined {
	const [, file = "", line] = ABOUT_A_LINE.exec(text) ?? [];
	return line !== undefined && file === prefix ? Number(line) : undefined;
}

const wordsOf = (text: string): string => text.replace(ABOUT_A_LINE, "");

/** By the line of the program. */
export function lineComments(
	comment: string,
	prefix: string,
): Map<number, string> {
	const all = new Map<number, string>();
	for (const text of comment.split("\n")) {
		const line = lineOf(text, prefix);
		if (line === undefined) continue;
		all.set(line, [all.get(line), wordsOf(text)].filter(Boolean).join(" "));
	}
	return all;
}

/** The rest of the comment stays as it is. Empty words take the line's comment away. */
export function withLineComment(
	comment: string,
	{ prefix, line }: ProgramLine,
	words: string,
): string {
	const texts = comment === "" ? [] : comment.split("\n");
	const kept = texts.filter((text) => lineOf(text, prefix) !== line);
	if (words.trim() !== "") {
		const later = kept.findIndex((text) => (lineOf(text, prefix) ?? 0) > line);
		kept.splice(
			later < 0 ? kept.length : later,
			0,
			`${prefix}${line}: ${words}`,
		);
	}
	return kept.join("\n");
}

/** What has been said to anyone in the class, the most often said first. */
export function earlierComments(all: Iterable<Cells>): string[] {
	const counts = new Map<string, number>();
	for (const { comment = "" } of all) {
		for (const text of comment.split("\n")) {
			const words = wordsOf(text).trim();
			if (words !== "") counts.set(words, (counts.get(words) ?? 0) + 1);
		}
	}
	return [...counts].sort(([, a], [, b]) => b - a).map(([words]) => words);
}
