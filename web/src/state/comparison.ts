// The program in hand against the reference solver of the Towers of Hanoi.
import { computed } from "@preact/signals";
import type { Verified } from "../../generated/Verified";
import type { Files } from "./files";
import { Job } from "./jobs";
import type { Origins } from "./origins";
import type { Platform } from "./platform";
import type { Programs, Trial } from "./programs";

interface Needs {
	platform: Platform;
	files: Files;
	programs: Programs;
	origins: Origins;
}

export class Comparison {
	private readonly job: Job<Verified>;
	private readonly origin = computed(() => {
		const program = this.needs.programs.current.value;
		return program && this.needs.origins.ofComparison(program);
	});

	readonly outcome = computed(() => this.job.outcomeFor(this.origin.value));

	constructor(private readonly needs: Needs) {
		this.job = new Job(needs);
	}

	async start(): Promise<void> {
		const origin = this.origin.value;
		if (!origin) return;

		const { name: file, settings } = origin.program;
		await this.job.start(origin, async function* (core) {
			let verified: Verified | undefined;
			do {
				const from: number = verified?.done ?? 0;
				verified = await core.ask({ ask: "verify", file, settings, from });
				yield verified;
			} while (!verified.failure && verified.done < verified.total);
		});
	}

	stop(): void {
		this.job.stop();
	}

	/** The input that failed, as the debugger can run it. */
	trial(): Trial | undefined {
		const outcome = this.outcome.value;
		const input = outcome?.result?.failure?.input;
		if (!outcome || input === undefined) return undefined;

		return {
			title: "the comparison",
			given: { input, inputEnds: true },
			origin: this.needs.origins.ofCase(outcome.origin.program, undefined),
		};
	}
}
