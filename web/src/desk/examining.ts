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
/** Starting a helper costs about as much as grading this many. */
const STUDENTS_FOR_A_HELPER = 40;

export class Examining {
	/** The students between these places are not yet given to a worker. */
	private front = 0;
	private back: number;
	private done = 0;
	private workers = 1;
	private readonly promisedHelp: Promise<unknown>[] = [];

	constructor(
		private readonly link: DeskLink,
		private readonly total: number,
		private readonly onProgress: (progress: Progress) => void,
	) {
		this.back = total;
	}

	async run({ most, start }: Helpers): Promise<void> {
		const worthwhile = Math.floor(this.total / STUDENTS_FOR_A_HELPER);
		const helpers = Array.from({ length: Math.min(most, worthwhile) }, start);
		this.workers += helpers.length;

		for (const { link, ready } of helpers) {
			const helping = ready.then(() =>
				this.inBatches((count) => this.askForHelp(link, count)),
			);
			// What a helper fails to grade is graded below, where a failure is reported.
			helping.catch(() => {});
		}

		try {
			this.onProgress({ done: 0, total: this.total });
			await this.inBatches((count) => {
				this.front += count;
				return this.link.ask({ ask: "examine", count });
			});
			await Promise.race([
				Promise.allSettled(this.promisedHelp),
				this.link.closed,
			]);
			await this.link.ask({ ask: "examine", count: this.total });
		} finally {
			for (const { link } of helpers) link.close();
		}
	}

	private askForHelp(helper: DeskLink, count: number): Promise<unknown> {
		this.back -= count;
		const taken = helper
			.ask({ ask: "help", first: this.back, count })
			.then((help) => {
				// The helper need not wait while the desk's own worker ends its batch.
				this.link.ask({ ask: "takeHelp", help }).catch(() => {});
			});
		this.promisedHelp.push(taken);
		return taken;
	}

	private async inBatches(
		grade: (count: number) => Promise<unknown>,
	): Promise<void> {
		let size = 1;
		while (this.front < this.back) {
			// The last batches are small, so that the workers end together.
			const share = Math.ceil((this.back - this.front) / (2 * this.workers));
			const count = Math.min(size, share);
			const began = performance.now();
			await grade(count);

			const wasQuick = performance.now() - began < BATCH_MS;
			size = wasQuick ? 2 * count : Math.ceil(count / 2);
			this.done += count;
			this.onProgress({ done: this.done, total: this.total });
		}
	}
}
