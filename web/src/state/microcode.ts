// The microcode in hand: its tests, and the cycle that is looked at. A run of microcode is
// short and always the same, so none is kept. The core is asked again after each change, and
// what is drawn is never of an older text for long.
import { computed, effect, signal } from "@preact/signals";
import type { Bus } from "../../generated/Bus";
import type { CyclePlace } from "../../generated/CyclePlace";
import type { MicroCase } from "../../generated/MicroCase";
import type { MicroMoment } from "../../generated/MicroMoment";
import type { MicroReport } from "../../generated/MicroReport";
import type { Breakpoints } from "./breakpoints";
import type { Core } from "./core";
import type { Files } from "./files";
import type { FileId, WorkFile } from "./format";
import type { Kinds } from "./kinds";
import type { Layout } from "./layout";
import type { Notices } from "./notices";
import type { Preferences } from "./preferences";
import type { Programs } from "./programs";

interface Needs {
	core: Core;
	files: Files;
	kinds: Kinds;
	programs: Programs;
	breakpoints: Breakpoints;
	layout: Layout;
	notices: Notices;
	preferences: Preferences;
}

/** What the user has chosen for one file. */
interface Choices {
	/** For as long as its signals fit both. */
	bus: Bus;
	/** One of its own tests by its title, or a case that stays as it is through edits, so that a mend can be watched. */
	start: string | MicroCase;
	/** The cursor gives a line, and the debugger a count of cycles. */
	place: CyclePlace;
}

/** The core's answers about one text. */
export interface Sight {
	file: WorkFile;
	report: MicroReport;
	start: MicroCase;
	moment: MicroMoment;
	place: CyclePlace;
}

export type CycleMotion = "run" | "step" | "stepBack" | "runBack" | "restart";

const START: CyclePlace = { is: "after", cycles: 0 };

export class Microcode {
	private readonly choices = signal(new Map<FileId, Choices>());
	private readonly latest = signal<Sight | undefined>(undefined);
	/** The last report, and all that it depends on. */
	private reported: { key: string; report: MicroReport } | undefined;
	/** Questions and motions take turns, so that each motion starts where the last has ended. */
	private queue = Promise.resolve();
	private isLookDue = false;

	readonly file = computed(() => {
		const { programs, kinds } = this.needs;
		const program = programs.current.value;
		return program && kinds.of(program) === "microcode" ? program : undefined;
	});

	readonly isInHand = computed(() => this.file.value !== undefined);

	/** Never that of another file, though it may lag an edit. */
	readonly sight = computed(() => {
		const sight = this.latest.value;
		return sight?.file.id === this.file.value?.id ? sight : undefined;
	});

	/** The case from elsewhere that is being debugged, if any. */
	readonly givenCase = computed(() => {
		const file = this.file.value;
		const start = file && this.choicesOf(file).start;
		return typeof start === "object" ? start : undefined;
	});

	constructor(private readonly needs: Needs) {
		effect(() => {
			void [this.choices.value, needs.core.current.value];
			if (!this.file.value || this.isLookDue) return;
			this.isLookDue = true;
			this.inTurn(() => this.look());
		});
	}

	/** The bus that `file` has unless its signals settle another. */
	usualBus(file: WorkFile): Bus {
		const { start, bus } = this.choicesOf(file);
		return typeof start === "object" ? start.bus : bus;
	}

	chooseBus(bus: Bus): void {
		const file = this.file.value;
		if (!file) return;

		this.needs.preferences.set(`bus.${file.id}`, bus);
		const { start } = this.choicesOf(file);
		this.choose(file, {
			bus,
			start: typeof start === "object" ? { ...start, bus } : start,
		});
	}

	/** Stays at the same cycle, so that two tests can be compared there. */
	chooseStart(start: Choices["start"]): void {
		if (this.file.value) this.choose(this.file.value, { start });
	}

	/** Shows `file` at its first cycle, from `start`. */
	debug(file: WorkFile, start: Choices["start"]): void {
		this.choose(file, { start, place: START });
		this.needs.files.show(file);
		this.needs.layout.column.value = "Datapath";
	}

	followCursor(file: WorkFile, line: number): void {
		const { place } = this.choicesOf(file);
		if (place.is === "line" && place.line === line) return;
		this.choose(file, { place: { is: "line", line } });
	}

	can(motion: CycleMotion): boolean {
		const moment = this.sight.value?.moment;
		if (!moment) return true;
		if (motion === "step")
			return moment.line !== null && moment.view.fault === null;
		if (motion === "stepBack" || motion === "runBack")
			return moment.position > 0;
		return true;
	}

	move(motion: CycleMotion): Promise<void> {
		return this.inTurn(async () => {
			await this.look();
			const sight = this.sight.value;
			if (!sight) return;

			this.goTo(this.destination(motion, sight));
			await this.look();
			const { summary } = sight.report;
			if (motion === "run" && this.sight.value?.moment.line === null)
				this.needs.notices.tell(summary, { topic: "microcode" });
		});
	}

	/** To where that many cycles have run. */
	goTo(cycles: number): void {
		const file = this.file.value;
		if (!file) return;
		this.choose(file, { place: { is: "after", cycles } });
		this.needs.files.show(file);
	}

	private destination(motion: CycleMotion, sight: Sight): number {
		const { position, cycles } = sight.moment;
		const stops = this.breakpointCycles(sight);
		// A place that the cursor has given is no run to go on with.
		const isUnderWay = sight.place.is === "after" && this.can("step");

		switch (motion) {
			case "restart":
				return 0;
			case "step":
				return position + 1;
			case "stepBack":
				return Math.max(0, position - 1);
			case "runBack":
				return stops.findLast((cycle) => cycle < position) ?? 0;
			case "run":
				return stops.find((cycle) => !isUnderWay || cycle > position) ?? cycles;
		}
	}

	/** In order. One on a line with no cycle stops before the next. */
	private breakpointCycles({ file, report }: Sight): number[] {
		const cycleOf = ({ line }: { line: number }) =>
			report.lines.findIndex((it) => it >= line);
		const cycles = this.needs.breakpoints.of(file.id).map(cycleOf);
		return cycles
			.filter((cycle) => cycle >= 0)
			.sort((one, other) => one - other);
	}

	private choicesOf({ id }: WorkFile): Choices {
		const chosen = this.choices.value.get(id);
		if (chosen) return chosen;

		const isWide = this.needs.preferences.get(`bus.${id}`) === "twoByte";
		return {
			bus: isWide ? "twoByte" : "oneByte",
			start: "",
			place: { is: "line", line: 1 },
		};
	}

	private choose(file: WorkFile, changes: Partial<Choices>): void {
		const choices = { ...this.choicesOf(file), ...changes };
		this.choices.value = new Map(this.choices.value).set(file.id, choices);
	}

	private inTurn(work: () => Promise<void>): Promise<void> {
		this.queue = this.queue.then(work).catch(this.needs.notices.report);
		return this.queue;
	}

	private async look(): Promise<void> {
		this.isLookDue = false;
		const file = this.file.value;
		if (!file) return;

		const { start: chosen, place } = this.choicesOf(file);
		const report = await this.reportOn(file);
		// A test that has gone gives way to the first.
		const cases = report.runs.map((run) => run.case);
		const own = cases.find(({ title }) => title === chosen) ?? cases[0];
		const start = typeof chosen === "object" ? chosen : own;
		if (!start) return;

		const { text } = file;
		const { connection } = this.needs.core;
		const moment = await connection.ask({
			ask: "cycle",
			text,
			case: start,
			at: place,
		});
		this.latest.value = { file, report, start, moment, place };
	}

	/** The comparison with an instruction takes a while, so a step does not repeat it. */
	private async reportOn(file: WorkFile): Promise<MicroReport> {
		const { text, settings } = file;
		const bus = this.usualBus(file);
		const question = {
			ask: "microcode" as const,
			text,
			bus,
			quirks: settings.quirks,
		};

		const key = JSON.stringify(question);
		if (this.reported?.key !== key)
			this.reported = {
				key,
				report: await this.needs.core.connection.ask(question),
			};
		return this.reported.report;
	}
}
