// Grades every student, on several cores. The desk's own worker starts at the front of the
// class, and its helpers at the back.
import type { DeskLink } from "./link";

export interface Progress {
	done: number;
	total: number;
}

export interface Helpers {
	/** How many the cores and the memory allow. */
	most: number;
	/** One with the same files and marks. It can be closed before it is ready. */
	start(): { link: DeskLink; ready: Promise<unknown> };
}

/** Students are graded in batches that take about this long, so that the bar moves. */
const BATCH_MS = 100;
/** Drawing the bar takes time from the workers. */
const REPORT_MS = 250;
/** Starting a helper costs about as much as grading this many, if the tests are quick. */
const STUDENTS_FOR_A_HELPER = 40;
/** A class that takes longer is worth every core, however small it is. */
const SLOW_CLASS_MS = 1000;

export class Examining {
	/** The students between these places are not yet given to a worker. */
	private front = 0;
	private back: number;
	private done = 0;
	private readonly batches: string[] = [];
	private readonly started: DeskLink[] = [];
	private readonly promisedHelp: Promise<unknown>[] = [];

	constructor(
		private readonly link: DeskLink,
		private readonly total: number,
		private readonly onProgress: (progress: Progress) => void,
	) {
		this.back = total;
	}

	/** Gives the results, as the core has written them. */
	async run(helpers: Helpers): Promise<string[]> {
		this.startHelpers(helpers, Math.floor(this.total / STUDENTS_FOR_A_HELPER));
		const whenSlow = setTimeout(
			() => this.startHelpers(helpers, this.back - this.front),
			SLOW_CLASS_MS,
		);

		const report = () =>
			this.onProgress({ done: this.done, total: this.total });
		const reporting = setInterval(report, REPORT_MS);

		try {
			report();
			await this.inBatches((count) => {
				const first = this.front;
				this.front += count;
				return this.grade(this.link, first, count);
			});
			await Promise.race([
				Promise.allSettled(this.promisedHelp),
				this.link.closed,
			]);
			// This grades only those whom no batch has covered.
			await this.link.ask({ ask: "examine", count: this.total });
			return this.batches;
		} finally {
			clearTimeout(whenSlow);
			clearInterval(reporting);
			for (const link of this.started) link.close();
		}
	}

	/** Starts this many more, as far as they are allowed. */
	private startHelpers({ most, start }: Helpers, wanted: number): void {
		const more = Math.min(wanted, most - this.started.length);
		for (const { link, ready } of Array.from({ length: more }, start)) {
			this.started.push(link);
			const helping = ready.then(() =>
				this.inBatches((count) => this.askForHelp(link, count)),
			);
			// What a helper fails to grade is graded at the end, where a failure is reported.
			helping.catch(() => {});
		}
	}

	private askForHelp(helper: DeskLink, count: number): Promise<unknown> {
		this.back -= count;
		const taken = this.grade(helper, this.back, count);
		this.promisedHelp.push(taken);
		return taken;
	}

	private async grade(
		worker: DeskLink,
		first: number,
		count: number,
	): Promise<void> {
		const help = await worker.ask({ ask: "help", first, count });
		this.batches.push(help);
		if (worker === this.link) return;

		// A helper need not wait while the desk's own worker ends its batch.
		this.link.ask({ ask: "takeHelp", help }).catch(() => {});
	}

	private async inBatches(
		grade: (count: number) => Promise<unknown>,
	): Promise<void> {
		let size = 1;
		while (this.front < this.back) {
			// The last batches are small, so that the workers end together.
			const workers = 1 + this.started.length;
			const share = Math.ceil((this.back - this.front) / (2 * workers));
			const count = Math.min(size, share);
			const began = performance.now();
			await grade(count);

			const wasQuick = performance.now() - began < BATCH_MS;
			size = wasQuick ? 2 * count : Math.ceil(count / 2);
			this.done += count;
		}
	}
}
