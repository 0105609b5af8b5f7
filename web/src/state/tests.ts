// A specification against the program in hand.
import { computed, effect, signal } from "@preact/signals";
import type { ItemResult } from "../../generated/ItemResult";
import type { Results } from "../../generated/Results";
import type { Files } from "./files";
import type { FileId } from "./format";
import { Job } from "./jobs";
import type { Kinds } from "./kinds";
import type { Origins } from "./origins";
import type { Platform } from "./platform";
import type { Programs, Trial } from "./programs";

interface Needs {
	platform: Platform;
	files: Files;
	kinds: Kinds;
	programs: Programs;
	origins: Origins;
}

export class Tests {
	/** For each program, the specification that was last chosen or looked at beside it. */
	private readonly picked = signal(new Map<FileId | undefined, FileId>());
	private readonly job: Job<Results>;

	/** A program is not offered the specifications of the other language. */
	readonly choices = computed(() => {
		const { programs, kinds } = this.needs;
		const program = programs.current.value;
		return programs
			.specifications()
			.filter((it) => !program || kinds.suits(program, it));
	});

	readonly specification = computed(() => {
		const { programs } = this.needs;
		const program = programs.current.value;
		const all = this.choices.value;
		const picked = this.picked.value.get(program?.id);
		const own = program && programs.specificationsOf(program)[0];
		return all.find(({ id }) => id === picked) ?? own ?? all.at(-1);
	});

	private readonly origin = computed(() => {
		const program = this.needs.programs.current.value;
		const specification = this.specification.value;
		if (!program || !specification) return undefined;
		return this.needs.origins.ofScore(program, specification);
	});

	readonly outcome = computed(() => this.job.outcomeFor(this.origin.value));

	constructor(private readonly needs: Needs) {
		const { files, kinds } = needs;
		this.job = new Job(needs);

		const lookedAt = computed(() => {
			const shown = files.shown.value;
			return kinds.of(shown) === "specification" ? shown.id : undefined;
		});
		effect(() => {
			if (lookedAt.value) this.pick(lookedAt.value);
		});
	}

	pick(specification: FileId): void {
		const program = this.needs.programs.current.peek()?.id;
		this.picked.value = new Map(this.picked.peek()).set(program, specification);
	}

	async start(): Promise<void> {
		await this.needs.kinds.settled();
		const origin = this.origin.value;
		if (!origin?.specification) return;

		const { name: file, settings } = origin.program;
		const spec = origin.specification.name;
		await this.job.start(origin, async function* (core) {
			yield await core.ask({ ask: "test", spec, file, settings });
		});
	}

	stop(): void {
		this.job.stop();
	}

	/** A failing case as the debugger can run it, under the specification's machine options. */
	trialOf({ name, input, passed }: ItemResult): Trial | undefined {
		const outcome = this.outcome.value;
		if (passed || input === null) return undefined;
		if (outcome?.standing !== "current" || !outcome.result) return undefined;

		const { program, specification } = outcome.origin;
		return {
			title: name,
			given: { input, inputEnds: true, settings: outcome.result.settings },
			origin: this.needs.origins.ofCase(program, specification),
		};
	}
}
