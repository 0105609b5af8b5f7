// Everything that moves a run or changes it.
import { computed, signal } from "@preact/signals";
import type { Travel } from "../../generated/Travel";
import type { View } from "../../generated/View";
import type { WorkFile } from "./format";
import type { Kinds } from "./kinds";
import type { Subject } from "./layout";
import type { Trial } from "./programs";
import { type Debugger, type Needs as RunNeeds, sleep } from "./run";

interface Needs extends RunNeeds {
	kinds: Kinds;
	run: Debugger;
}

const isAtRest = (view: View | undefined): boolean =>
	view?.status === "paused" && !view.trouble;

export class Motions {
	/** Steps a second, or 0 for full speed. */
	readonly slowMotion = signal(0);
	/** Moves a second, when the towers are replayed. */
	readonly replayRate = signal(3);
	/** Set while the page itself takes one motion after another. Each such play has its own token. */
	private readonly playing = signal<symbol | undefined>(undefined);

	/** How many motions that the user asked for have yet to be drawn. */
	private readonly undrawn = signal(0);

	readonly isBusy = computed(
		() => this.needs.run.status.value === "running" || !!this.playing.value,
	);
	/** A stale run gives way to a new one, even in the middle of an endless loop. */
	readonly canRun = computed(
		() =>
			!this.isBusy.value ||
			this.undrawn.value > 0 ||
			this.needs.run.isStale.value,
	);
	readonly canPause = computed(
		() => this.isBusy.value || this.needs.run.status.value === "waiting",
	);
	readonly canStep = computed(
		() => this.needs.run.freshView.value?.status !== "ended",
	);
	readonly canGoBack = computed(() => {
		const view = this.needs.run.view.value;
		return view !== undefined && view.step > view.earliest;
	});

	constructor(private readonly needs: Needs) {}

	/** The Run button: goes on with the run, or starts afresh if it is over or stale. */
	async start(): Promise<void> {
		const { run, layout } = this.needs;
		const program = await this.programToRun();
		if (!program) return;

		// Just after Pause or Step back, what is drawn is not where the run is.
		if (this.undrawn.value > 0) await run.refresh();

		const status = run.freshView.value?.status;
		if (status === undefined || status === "ended") {
			await this.runAfresh(program);
		} else if (status === "waiting") {
			layout.column.value = "Terminal";
			layout.callsForInput.value++;
		} else if (this.slowMotion.value > 0) {
			await this.runSlowly();
		} else {
			await this.move("continue");
		}
	}

	async restart({ thenRun = false } = {}): Promise<void> {
		const program = await this.programToRun();
		if (!program) return;

		if (thenRun) await this.runAfresh(program);
		else await this.launch(program, true);
	}

	async debugTrial(trial: Trial): Promise<void> {
		const { programs, files, layout } = this.needs;
		programs.chooseTrial(trial);
		files.show(trial.origin.program);
		layout.column.value = "Source";
		await this.restart();
	}

	async pause(): Promise<void> {
		await this.byHand("pause");
	}

	/** With no run to step in, it stops at the start of a new one. */
	async step(command: "stepIn" | "next" | "stepOut"): Promise<void> {
		const program = await this.programToRun();
		if (!program) return;

		if (this.needs.run.freshView.value) await this.byHand(command);
		else await this.launch(program, true);
	}

	async goBack(command: "stepBack" | "reverseContinue"): Promise<void> {
		this.showWhatRan();
		await this.byHand(command);
	}

	/** A new motion replaces the one under way, so only the latest place of a drag counts. */
	async travel(to: Travel): Promise<void> {
		this.showWhatRan();
		await this.byHand("pep9/travel", to);
	}

	/** Shows each move of the whole run, from the start. */
	async replayMoves(): Promise<void> {
		const { run } = this.needs;
		const wasWaiting = run.status.value === "waiting";

		let moves = 0;
		const hasEnded = await this.play(async () => {
			const travel: Travel = { to: "move", moves: moves++ };
			const view = await this.move("pep9/travel", travel);
			if (!view || view.step === view.furthest || view.towers?.illegal)
				return false;
			await sleep(1000 / this.replayRate.value);
			return true;
		});

		const view = run.view.value;
		if (hasEnded && wasWaiting && view?.step === view?.furthest)
			await this.move("continue");
	}

	async type(text: string): Promise<void> {
		await this.move("pep9/input", { text });
	}

	/** What was typed and not yet entered goes first. */
	async endInput(typed: string): Promise<void> {
		if (typed !== "") this.type(typed);
		await this.move("pep9/input");
	}

	/** Throws if the value cannot be read or does not fit. */
	async assign({ where }: Subject, value: string): Promise<void> {
		const { core, run } = this.needs;
		const expression =
			where.to === "register"
				? `$${where.name.toLowerCase()}`
				: `*${where.size === 1 ? "(char*)" : ""}${where.address}`;

		await core.connection.debug("setExpression", { expression, value });
		await run.refreshAfterEdit();
	}

	stopPlaying(): void {
		this.playing.value = undefined;
	}

	/** What is shown runs, or the user is told why not. */
	private async programToRun(): Promise<WorkFile | undefined> {
		const { files, kinds, programs, run, notices } = this.needs;
		await Promise.all([kinds.settled(), run.ready()]);
		notices.dismiss("failure");

		const guess = programs.toRun.value;
		if (!guess.isSure) {
			notices.tell(guess.because, { topic: "failure", isError: true });
			return undefined;
		}

		const program = guess.value;
		const shown = files.shown.value;
		const isGoingOn = (run.freshView.value?.status ?? "ended") !== "ended";
		const isInSystem = isGoingOn && kinds.isCode(shown);
		if (shown.id !== program.id && !isInSystem) {
			notices.tell(`${shown.name} is not a program, so ${program.name} runs.`);
			files.show(program);
		}
		return program;
	}

	/** Going back is always in the run that is drawn, so its file must be the one in the editor. */
	private showWhatRan(): void {
		const { files, run } = this.needs;
		const sources = run.current.value?.sources ?? [];
		if (sources.some(({ id }) => id === files.shown.value.id)) return;

		const program = files.withId(sources[0]?.id);
		if (program) files.show(program);
	}

	private launch(program: WorkFile, stopOnEntry: boolean): Promise<boolean> {
		this.stopPlaying();
		this.needs.files.show(program);
		return this.needs.run.launch(program, stopOnEntry);
	}

	private async runAfresh(program: WorkFile): Promise<void> {
		const isSlow = this.slowMotion.value > 0;
		const hasStarted = await this.launch(program, isSlow);
		if (hasStarted && isSlow && isAtRest(this.needs.run.view.value))
			await this.runSlowly();
	}

	private async runSlowly(): Promise<void> {
		const { run, layout } = this.needs;
		const isMidStep = () =>
			run.status.value === "waiting" || run.status.value === "running";
		layout.showsMachine.value = true;

		let hasStepped = false;
		const hasEnded = await this.play(async () => {
			const rate = this.slowMotion.value;
			if (!isMidStep()) {
				if (rate === 0 || (hasStepped && !isAtRest(run.view.value)))
					return false;
				await this.move("stepIn");
				hasStepped = true;
				if (!isMidStep() && !isAtRest(run.view.value)) return false;
			}
			await sleep(1000 / Math.max(rate, 1));
			return true;
		});

		// Slow motion was turned off on the way.
		if (hasEnded && isAtRest(run.view.value)) await this.move("continue");
	}

	/** Repeats `turn` for as long as it says to. Gives false if something else stopped it. */
	private async play(turn: () => Promise<boolean>): Promise<boolean> {
		const token = Symbol();
		const isOurs = () => this.playing.value === token;
		this.playing.value = token;

		let goesOn = true;
		while (goesOn && isOurs() && this.needs.run.current.value)
			goesOn = await turn();

		if (!isOurs()) return false;
		this.stopPlaying();
		return !goesOn;
	}

	private async byHand(command: string, args?: object): Promise<void> {
		this.stopPlaying();
		this.undrawn.value++;
		await this.needs.run.ready();

		if (this.needs.run.current.value) {
			this.needs.layout.showsMachine.value = true;
			await this.move(command, args);
		}
		this.undrawn.value--;
	}

	private async move(
		command: string,
		args?: object,
	): Promise<View | undefined> {
		const { core, run, notices } = this.needs;
		const starting = core.connection.debug(command, args);
		// Asked for at once, so that a step takes only one trip to the core.
		const following = run.follow();

		try {
			await starting;
		} catch (error) {
			this.stopPlaying();
			notices.report(error);
			return undefined;
		}
		return following;
	}
}
