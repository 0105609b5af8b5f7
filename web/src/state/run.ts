// The run that the debugger holds, and the latest view of it.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { DebugProtocol } from "@vscode/debugprotocol";
import type { View } from "../../generated/View";
import type { Wanted } from "../../generated/Wanted";
import type { Analysis } from "./analysis";
import type { Breakpoints } from "./breakpoints";
import type { Core } from "./core";
import type { Files } from "./files";
import type { WorkFile } from "./format";
import type { Layout } from "./layout";
import type { Notices } from "./notices";
import {
	type Origin,
	type Origins,
	type Standing,
	standingOf,
} from "./origins";
import type { Programs } from "./programs";
import { statusWords } from "./wording";

export interface Needs {
	core: Core;
	files: Files;
	programs: Programs;
	origins: Origins;
	breakpoints: Breakpoints;
	analysis: Analysis;
	layout: Layout;
	notices: Notices;
}

export interface Run {
	origin: Origin;
	/** The program, and its system if it has one, as they were. */
	sources: WorkFile[];
}

type BreakpointNews = DebugProtocol.BreakpointEvent["body"] & {
	breakpoint: { condition?: string };
};

/** How often a long motion is drawn. */
const FRAME_MS = 33;
const SEVERITY_OF_ERRORS = 1;

export class Debugger {
	/** A view is never parted from the run that it is of. */
	private readonly drawn = signal<{ run: Run; view: View } | undefined>(
		undefined,
	);
	/** The run that the core holds. There is none while the next is being launched. */
	private held: Run | undefined;
	private launches = 0;
	private launching: Promise<unknown> = Promise.resolve();
	private motions = 0;
	/** Ends the wait between two views of a motion. */
	private wake: () => void = () => {};
	/** The core keeps its answer to "who wrote this?" even when an edit has made it untrue. */
	private hasEditedSinceMotion = false;

	readonly watches = signal<string[]>([]);
	readonly memoryWindow = signal({ memoryStart: 0, memorySize: 0 });

	readonly current = computed(() => this.drawn.value?.run);
	readonly view = computed(() => this.drawn.value?.view);
	readonly status = computed(() => this.view.value?.status);
	readonly standing = computed<Standing | undefined>(() => {
		const { programs, origins } = this.needs;
		const run = this.current.value;
		const program = programs.current.value;
		const now = program && origins.ofRun(programs.asRun(program));
		return run && standingOf(run.origin, now);
	});
	readonly isStale = computed(
		() => (this.standing.value ?? "current") !== "current",
	);
	/** The view, for what must go when its run is stale and not merely be marked. */
	readonly freshView = computed(() =>
		this.isStale.value ? undefined : this.view.value,
	);

	constructor(private readonly needs: Needs) {
		const { core, breakpoints, notices } = needs;
		core.listen({ event: (name, body) => this.onEvent(name, body) });

		effect(() => {
			void core.current.value;
			untracked(() => this.forget());
		});
		effect(() => {
			void [this.watches.value, this.memoryWindow.value];
			untracked(() => this.refresh());
		});
		// After an edit, the gutter's lines are not those of the run.
		effect(() => {
			void breakpoints.byFile.value;
			const isFresh = this.standing.value === "current";
			const drawn = this.current.value;
			if (!isFresh || !this.held || this.held !== drawn) return;

			core.connection.store(needs.files.all.peek());
			breakpoints
				.send(core.connection, this.held.sources)
				.catch(notices.report);
		});
	}

	/** Waits for a launch that is under way. */
	async ready(): Promise<void> {
		await this.launching;
	}

	/** Gives whether it started. */
	launch(program: WorkFile, stopOnEntry: boolean): Promise<boolean> {
		const launch = ++this.launches;
		const started = this.start(program, stopOnEntry, launch).catch((error) => {
			if (launch === this.launches) this.explainRefusal(program, error);
			return false;
		});
		this.launching = started;
		return started;
	}

	look(more: Partial<Wanted> = {}): Promise<View> {
		const wanted: Wanted = {
			watches: this.watches.peek(),
			...this.memoryWindow.peek(),
			towers: true,
			wholeOutput: false,
			...more,
		};
		return this.needs.core.connection.debug("pep9/view", wanted);
	}

	/** Draws the run as it stands. */
	async refresh(): Promise<void> {
		const run = this.held;
		const view = await this.viewOf(run);
		if (run && view) this.draw(run, view);
	}

	/** Draws the run after a value was set by hand. */
	async refreshAfterEdit(): Promise<void> {
		this.hasEditedSinceMotion = true;
		await this.refresh();
	}

	/**
	 * Draws the motion that has just begun until it stops or waits for input, and gives that view.
	 * Gives nothing if another motion or another run takes its place.
	 */
	async follow(): Promise<View | undefined> {
		const run = this.held;
		const motion = ++this.motions;
		const began = performance.now();

		while (run) {
			const hasStopped = new Promise<void>((resolve) => {
				this.wake = resolve;
			});
			const view = await this.viewOf(run);
			if (!view || motion !== this.motions) break;
			if (view.status !== "running") return this.draw(run, view);

			// A motion that is over within a frame is drawn only once.
			if (performance.now() - began >= FRAME_MS) this.draw(run, view);
			await Promise.race([hasStopped, sleep(FRAME_MS)]);
			if (motion !== this.motions) break;
		}
		return undefined;
	}

	/** The file that the run knew by this name, as it is now. */
	fileOf(name: string): WorkFile | undefined {
		const source = this.current.value?.sources.find((it) => it.name === name);
		return this.needs.files.withId(source?.id);
	}

	private async start(
		own: WorkFile,
		stopOnEntry: boolean,
		launch: number,
	): Promise<boolean> {
		const { core, files, programs, origins, breakpoints, layout } = this.needs;
		const { connection } = core;
		const program = programs.asRun(own);
		const { name, input, inputEnds, checks, settings } = program;
		const system = files.named(settings.os);
		const sources = system ? [program, system] : [program];
		const run = { origin: origins.ofRun(program), sources };

		this.held = undefined;
		connection.store(files.all.value);
		const manner = { stopAtEnd: true, quiet: true, echoInput: true };
		const given = { program: name, input, inputEnds, checks, stopOnEntry };
		await Promise.all([
			connection.debug("initialize"),
			connection.debug("launch", { ...given, ...settings, ...manner }),
		]);
		if (launch !== this.launches) return false;

		await Promise.all([
			breakpoints.send(connection, sources),
			connection.debug("configurationDone"),
		]);
		if (launch !== this.launches) return false;

		this.held = run;
		const view = await this.viewOf(run);
		if (!view) return false;
		batch(() => {
			layout.showsMachine.value = stopOnEntry;
			if (!stopOnEntry) layout.column.value = "Terminal";
			this.draw(run, view);
		});
		if (view.status === "running") this.follow();
		return true;
	}

	private explainRefusal(program: WorkFile, error: unknown): void {
		const { analysis, layout, notices } = this.needs;
		this.forget();
		layout.column.value = "Source";

		analysis.endWriting();
		analysis.listNow();
		const found = analysis.findings.value;
		const areErrorsListed =
			found?.file.id === program.id &&
			found.problems.some(
				(it) => it.diagnostic.severity === SEVERITY_OF_ERRORS,
			);
		if (!areErrorsListed) {
			notices.report(error);
			return;
		}
		notices.tell(`${program.name} cannot run until its errors are mended.`, {
			topic: "failure",
		});
	}

	/** Gives nothing if the core has let go of `run` by the time that it answers. */
	private async viewOf(run: Run | undefined): Promise<View | undefined> {
		if (!run) return undefined;
		const view = await this.look().catch(() => undefined);
		return run === this.held ? view : undefined;
	}

	private draw(run: Run, view: View): View {
		if (this.hasEditedSinceMotion) view.writer = null;
		const before = this.current.peek() === run ? this.view.peek() : undefined;
		const hasMoved =
			before?.step !== view.step || statusWords(before) !== statusWords(view);

		batch(() => {
			this.drawn.value = { run, view };
			if (hasMoved && view.status !== "running") this.bringIntoSight(run, view);
		});
		return view;
	}

	private bringIntoSight({ sources }: Run, view: View): void {
		const { files, layout } = this.needs;
		// Whoever has gone on to another file may be typing in it.
		if (!sources.some(({ id }) => id === files.shown.value.id)) return;

		if (view.status === "waiting") {
			layout.column.value = "Terminal";
			return;
		}

		// The terminal stays in front where there is room for only one column.
		if (view.status === "ended") layout.showsMachine.value = true;

		const isWorthALook =
			view.trouble !== null ||
			view.status === "breakpoint" ||
			view.writer?.is === "instruction";
		if (isWorthALook) {
			layout.showsMachine.value = true;
			layout.column.value = "Source";
		}

		const place = view.trouble?.remarks[0]?.place ?? view.place;
		const file = place && this.fileOf(place.file);
		if (file && layout.showsMachine.value) files.show(file);
	}

	private onEvent(name: string, body: unknown): void {
		if (name === "breakpoint") this.mirror(body as BreakpointNews);
		if (name === "terminated" && this.held) this.forget();
		if (name !== "stopped" && name !== "pep9/input") return;

		this.hasEditedSinceMotion = false;
		this.wake();
	}

	/** The console's `break` and `delete` show in the gutter. */
	private mirror({ reason, breakpoint }: BreakpointNews): void {
		const { source, line, condition = "" } = breakpoint;
		// A disassembly has no path.
		const name = source?.path ?? this.held?.origin.program.name ?? "";
		const file = this.fileOf(name);
		if (!file || !line || this.isStale.value) return;

		const { breakpoints } = this.needs;
		if (reason === "new") breakpoints.set(file.id, { line, condition });
		if (reason === "removed") breakpoints.remove(file.id, line);
	}

	private forget(): void {
		this.held = undefined;
		batch(() => {
			this.drawn.value = undefined;
			this.needs.layout.showsMachine.value = false;
		});
	}
}

export const sleep = (ms: number): Promise<void> =>
	new Promise((resolve) => setTimeout(resolve, ms));
