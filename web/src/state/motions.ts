// Everything that moves a run or changes it.
import { computed, signal } from "@preact/signals";
import type { Travel } from "../../generated/Travel";
import { core } from "./core";
import { program } from "./files";
import { column, type Subject, showsMachine } from "./layout";
import { report, tell } from "./notices";
import {
	chosenTrial,
	follow,
	isRunning,
	isStale,
	isUnderWay,
	launch,
	look,
	nextRest,
	refresh,
	run,
	type Trial,
	view,
} from "./run";

const REPLAY_MS = 350;

/** Steps a second, or 0 for full speed. */
export const slowMotion = signal(0);
/** Set while the page itself takes one motion after another. */
const playing = signal<object | undefined>(undefined);

export const isBusy = computed(
	() => isRunning.value || playing.value !== undefined,
);
export const canPause = computed(
	() => isUnderWay.value || playing.value !== undefined,
);
export const canGoBack = computed(
	() => !!view.value && view.value.step > view.value.earliest,
);
export const canStep = computed(
	() => view.value?.status !== "ended" || isStale.value,
);

async function move(command: string, args?: object): Promise<void> {
	const rest = nextRest();
	try {
		await core.value.debug(command, args);
		follow();
		await rest;
	} catch (error) {
		playing.value = undefined;
		report(error);
	}
}

/** `next` says whether to go on. Gives whether it came to its own end. */
async function play(
	pauseMs: () => number,
	next: () => Promise<boolean>,
): Promise<boolean> {
	const token = {};
	playing.value = token;
	while (playing.value === token && run.value && (await next())) {
		await new Promise((resolve) => setTimeout(resolve, pauseMs()));
	}
	if (playing.value !== token) return false;
	playing.value = undefined;
	return run.value !== undefined;
}

const needsLaunch = (): boolean => !run.value || isStale.value;
const isAtRest = (): boolean =>
	view.value?.status === "paused" && !view.value.trouble;

async function runSlowly(): Promise<void> {
	showsMachine.value = true;
	const hasEnded = await play(
		() => 1000 / (slowMotion.value || 1000),
		async () => {
			if (slowMotion.value === 0) return false;
			await move("stepIn");
			while (view.value?.status === "waiting") await nextRest();
			return isAtRest();
		},
	);
	if (hasEnded && isAtRest()) await move("continue");
}

export async function start(): Promise<void> {
	const isSlow = slowMotion.value > 0;
	playing.value = undefined;
	if (needsLaunch() || view.value?.status === "ended") {
		if ((await launch(isSlow)) && isSlow) await runSlowly();
	} else if (view.value?.status === "waiting") {
		column.value = "Terminal";
		document.getElementById("typing")?.focus();
	} else await (isSlow ? runSlowly() : move("continue"));
}

export function pause(): void {
	playing.value = undefined;
	showsMachine.value = true;
	core.value.debug("pause").catch(report);
}

export function restart(): void {
	playing.value = undefined;
	launch(true);
}

export function debugTrial(title: string, given: Trial["given"]): void {
	chosenTrial.value = { file: program.value.name, title, given };
	column.value = "Source";
	restart();
}

function byHand(command: string, args?: object): Promise<void> {
	playing.value = undefined;
	showsMachine.value = true;
	return move(command, args);
}

export function step(command: "stepIn" | "next" | "stepOut"): void {
	if (needsLaunch()) restart();
	else byHand(command);
}

export const goBack = (
	command: "stepBack" | "reverseContinue",
): Promise<void> => byHand(command);
export const travel = (to: Travel): Promise<void> => byHand("pep9/travel", to);

/** Only the latest place of a drag matters, and a new motion replaces the one under way. */
export function seek(to: number): Promise<void> {
	playing.value = undefined;
	return move("pep9/travel", { to: "step", step: to } satisfies Travel);
}

export async function replayMoves(): Promise<void> {
	const { step: from, status, towers } = view.value ?? {};
	const all = towers?.moves ?? 0;
	let moves = 1;
	const hasEnded = await play(
		() => Math.max(REPLAY_MS * Math.min(1, 31 / all), 30),
		async () => {
			await move("pep9/travel", { to: "move", moves } satisfies Travel);
			return moves++ < all;
		},
	);
	if (hasEnded && from !== undefined)
		await (status === "waiting" ? move("continue") : seek(from));
}

/** With no text, the input ends. */
export function type(text?: string): void {
	core.value.debug("pep9/input", { text }).then(follow, report);
}

export async function assign({ where }: Subject, value: string): Promise<void> {
	const expression =
		where.to === "register"
			? `$${where.name.toLowerCase()}`
			: `*${where.size === 1 ? "(char*)" : ""}${where.address}`;
	await core.value.debug("setExpression", { expression, value });
	await refresh();
}

export async function command(expression: string): Promise<string> {
	const { result } = await core.value.debug<{ result: string }>("evaluate", {
		expression,
		context: "repl",
	});
	refresh();
	return result;
}

export async function copyTranscript(): Promise<void> {
	const { output, skipped } = await look({ wholeOutput: true });
	await navigator.clipboard.writeText(output);
	tell(
		skipped > 0
			? `Copied, without the first ${skipped} characters, which are no longer kept.`
			: "Transcript copied.",
	);
}
