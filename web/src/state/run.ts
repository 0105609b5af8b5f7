// The run that the debugger holds, and the latest view of it.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { DebugProtocol } from "@vscode/debugprotocol";
import type { View } from "../../generated/View";
import type { Wanted } from "../../generated/Wanted";
import { breakpoints, setBreakpoint, setBreakpoints } from "./breakpoints";
import { core, listeners } from "./core";
import { fileNamed, files, openFile, program, show } from "./files";
import { isProgram, type WorkFile } from "./format";
import { problems, showProblemsNow } from "./language";
import { column, showsMachine } from "./layout";
import { dismiss, report, sentence, tell } from "./notices";

interface Run {
	/** The program, and its system if it has one, as they were. */
	sources: WorkFile[];
	trial: Trial | undefined;
}

/** A failing case, whose input and settings stand in for the program's own until it is put aside. */
export interface Trial {
	file: string;
	title: string;
	given: Partial<WorkFile> & { input: string };
}

const FRAME_MS = 33;

export const run = signal<Run | undefined>(undefined);
export const view = signal<View | undefined>(undefined);
export const chosenTrial = signal<Trial | undefined>(undefined);
export const trial = computed(() =>
	chosenTrial.value?.file === program.value.name
		? chosenTrial.value
		: undefined,
);
export const watches = signal<string[]>([]);
export const memoryWindow = signal({ memoryStart: 0, memorySize: 0 });

export const isRunning = computed(() => view.value?.status === "running");
export const isUnderWay = computed(
	() => isRunning.value || view.value?.status === "waiting",
);
export const isStale = computed(() => {
	const sources = run.value?.sources ?? [];
	const hasChanged = (old: WorkFile) =>
		JSON.stringify(old) !== JSON.stringify(fileNamed(old.name));
	const isOfAnother =
		sources[0]?.name !== program.value.name || run.value?.trial !== trial.value;
	return sources.length > 0 && (isOfAnother || sources.some(hasChanged));
});

export function look(more: Partial<Wanted> = {}): Promise<View> {
	const wanted: Wanted = {
		watches: watches.peek(),
		...memoryWindow.peek(),
		towers: true,
		wholeOutput: false,
		...more,
	};
	return core.peek().debug("pep9/view", wanted);
}

let latest = 0;
let viewed: Run | undefined;
let nextFrame: ReturnType<typeof setTimeout> | undefined;

export async function refresh(): Promise<void> {
	const ticket = ++latest;
	clearTimeout(nextFrame);
	if (!run.peek()) return;
	const seen = await look().catch(() => undefined);
	if (ticket !== latest || !seen) return;
	batch(() => {
		const before = viewed === run.peek() ? view.peek() : undefined;
		viewed = run.peek();
		const hasArrived =
			seen.status !== "running" &&
			(before?.step !== seen.step || before.status !== seen.status);
		const isWorthALook =
			seen.trouble !== null ||
			seen.status === "breakpoint" ||
			seen.status === "writer";
		view.value = seen;
		if (!hasArrived) return;
		if (isWorthALook) showsMachine.value = true;
		if (isWorthALook || seen.status === "waiting")
			column.value = isWorthALook ? "Source" : "Terminal";
		const file = seen.place?.file ?? "";
		const isLookedAt = showsMachine.peek() && seen.status !== "waiting";
		if (isLookedAt && file !== openFile.peek().name && fileNamed(file))
			show(file);
	});
	if (seen.status === "running") nextFrame = setTimeout(refresh, FRAME_MS);
}

/** Shows progress only if the motion is not over within a frame, so that a step draws once. */
export function follow(): void {
	clearTimeout(nextFrame);
	nextFrame = setTimeout(refresh, FRAME_MS);
}

let onRest: (() => void)[] = [];

/** Call it before the motion starts. */
export const nextRest = (): Promise<void> =>
	new Promise((resolve) => onRest.push(resolve));

/** The console's `break` and `delete` show in the gutter. */
function mirror({
	reason,
	breakpoint,
}: DebugProtocol.BreakpointEvent["body"]): void {
	const { source, line, condition } = breakpoint as DebugProtocol.Breakpoint & {
		condition?: string;
	};
	const file = source?.path ?? run.peek()?.sources[0]?.name;
	if (reason === "changed" || !file || !line || isStale.peek()) return;
	setBreakpoint(file, line, reason === "new" ? condition : undefined);
}

listeners.event = async (name, body) => {
	if (name === "breakpoint")
		mirror(body as DebugProtocol.BreakpointEvent["body"]);
	if (name === "terminated") forget();
	if (name === "continued") follow();
	if (name === "invalidated") refresh();
	if (name !== "stopped" && name !== "pep9/input") return;
	const waiting = onRest;
	onRest = [];
	await refresh();
	for (const resolve of waiting) resolve();
};

function forget(): void {
	batch(() => {
		[run.value, view.value, showsMachine.value] = [undefined, undefined, false];
	});
	latest++;
	for (const resolve of onRest.splice(0)) resolve();
}

async function sendBreakpoints({ sources }: Run): Promise<void> {
	dismiss("breakpoint");
	const send = async ({ name }: WorkFile) => {
		const points = breakpoints.peek().get(name) ?? [];
		const reply = await core
			.peek()
			.debug<DebugProtocol.SetBreakpointsResponse["body"]>("setBreakpoints", {
				source: { path: name },
				breakpoints: points,
			});
		// One on a line with no instruction has moved to the next that has.
		const placed = points.map(
			(point, at) =>
				[reply.breakpoints[at]?.line ?? point.line, point.condition] as const,
		);
		if (points === breakpoints.peek().get(name))
			setBreakpoints(
				name,
				[...new Map(placed)].map(([line, condition]) => ({ line, condition })),
			);
		const refused = reply.breakpoints.findIndex(({ verified }) => !verified);
		if (refused < 0) return;
		const why = reply.breakpoints[refused]?.message;
		tell(
			sentence(
				`the breakpoint on line ${points[refused]?.line} is not in use: ${why}`,
			),
			{
				topic: "breakpoint",
				isError: true,
			},
		);
	};
	await Promise.all(sources.map(send));
}

/** Gives whether it started. */
export async function launch(stopOnEntry: boolean): Promise<boolean> {
	const [connection, own] = [core.peek(), program.peek()];
	const { name, input, inputEnds, checks, settings } = {
		...own,
		...trial.peek()?.given,
	};
	const system = fileNamed(settings.os);
	const started = {
		sources: system ? [own, system] : [own],
		trial: trial.peek(),
	};
	dismiss("failure");
	connection.store(files.peek());
	try {
		if (!isProgram(name))
			throw new Error("Only a .pep or a .pepo file can be run.");
		const manner = {
			stopOnEntry,
			stopAtEnd: true,
			quiet: true,
			echoInput: true,
		};
		await Promise.all([
			connection.debug("initialize", { supportsInvalidatedEvent: true }),
			connection.debug("launch", {
				program: name,
				input,
				inputEnds,
				checks,
				...settings,
				...manner,
			}),
		]);
		await sendBreakpoints(started);
		batch(() => {
			[run.value, showsMachine.value] = [started, stopOnEntry];
			if (!stopOnEntry) column.value = "Terminal";
		});
		await connection.debug("configurationDone");
		follow();
		return true;
	} catch (error) {
		forget();
		showProblemsNow();
		const listed = problems.peek();
		const isListed =
			listed?.name === name &&
			listed.problems.some(({ diagnostic }) => diagnostic.severity === 1);
		if (isListed)
			tell(`${name} cannot run until its errors are mended.`, {
				topic: "failure",
			});
		else report(error);
		column.value = "Source";
		return false;
	}
}

/** Where a line of the run is in the text as it is now, unless it is among those that were edited. */
export function lineNow(file: string, line: number): number | undefined {
	const [then, now] = [
		run.value?.sources.find(({ name }) => name === file)?.text,
		fileNamed(file)?.text,
	];
	if (then === undefined || now === undefined) return undefined;
	if (then === now) return line;
	const [before, after] = [then.split("\n"), now.split("\n")];
	const shift = after.length - before.length;
	if (before.slice(0, line).every((text, at) => text === after[at]))
		return line;
	return before.every((text, at) => at < line - 1 || text === after[at + shift])
		? line + shift
		: undefined;
}

effect(() => {
	void core.value;
	untracked(forget);
});
effect(() => {
	void [watches.value, memoryWindow.value];
	untracked(refresh);
});
effect(() => {
	void breakpoints.value;
	const [current, isFresh] = [run.peek(), !isStale.value];
	if (current && isFresh) sendBreakpoints(current).catch(report);
});
