import { signal } from "@preact/signals";

export interface Breakpoint {
	/** For object code, a line of its disassembly. */
	line: number;
	condition: string;
}

const NONE: Breakpoint[] = [];

export const breakpoints = signal(new Map<string, Breakpoint[]>());

export const breakpointsOf = (file: string): Breakpoint[] =>
	breakpoints.value.get(file) ?? NONE;

export function setBreakpoints(file: string, points: Breakpoint[]): void {
	if (JSON.stringify(points) === JSON.stringify(breakpointsOf(file))) return;
	breakpoints.value = new Map(breakpoints.value).set(file, points);
}

/** With no condition at all, not even an empty one, it is removed. */
export function setBreakpoint(
	file: string,
	line: number,
	condition: string | undefined,
): void {
	const others = breakpointsOf(file).filter((point) => point.line !== line);
	setBreakpoints(
		file,
		condition === undefined ? others : [...others, { line, condition }],
	);
}

export function toggleBreakpoint(file: string, line: number): void {
	setBreakpoint(
		file,
		line,
		breakpointsOf(file).some((point) => point.line === line) ? undefined : "",
	);
}
