// Which warnings wait while a piece of a program is being written. The VS Code extension follows this too.

export interface Warning {
	code?: number | string;
	/** The core's word that lines which are not written yet may mend it. */
	mayBeUnfinished?: boolean;
}

/** A warning that was there already stays, or it would seem to have been mended. */
export function waits(warning: Warning, beforeWriting: Warning[]): boolean {
	const isOld = beforeWriting.some(({ code }) => code === warning.code);
	return warning.mayBeUnfinished === true && !isOld;
}

const END = /^[^;]*\.END\b/i;

/** Whoever types the `.END`, or Enter after it, has no more lines to write. */
export function isAtEnd(line: string, lineAbove: string): boolean {
	return END.test(line) || END.test(lineAbove);
}
