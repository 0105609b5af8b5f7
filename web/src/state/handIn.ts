// From a run to a test, and from the tests to what is handed in.

import { computed } from "@preact/signals";
import type { HandedIn } from "../../generated/HandedIn";
import type { KeepWanted } from "../../generated/KeepWanted";
import type { KeptCase } from "../../generated/KeptCase";
import { bytesOf } from "../core/base64";
import type { Core } from "./core";
import type { Files } from "./files";
import { newFile, type WorkFile } from "./format";
import { Job } from "./jobs";
import { stemOf } from "./names";
import type { Notices } from "./notices";
import type { Origins } from "./origins";
import type { Platform } from "./platform";
import type { Programs } from "./programs";
import type { Debugger } from "./run";
import type { Tests } from "./tests";

interface Needs {
	platform: Platform;
	core: Core;
	files: Files;
	notices: Notices;
	origins: Origins;
	programs: Programs;
	run: Debugger;
	tests: Tests;
}

export class HandIn {
	private readonly job: Job<HandedIn>;

	/** The program's own specification. Another program's is no record of testing this one. */
	readonly specification = computed(() => {
		const { programs, tests } = this.needs;
		const program = programs.current.value;
		const chosen = tests.specification.value;
		if (!program || !chosen) return undefined;

		const owner = programs.ownerOf(chosen);
		const isAnothers = owner !== undefined && owner.id !== program.id;
		return isAnothers ? programs.specificationsOf(program)[0] : chosen;
	});

	/** A case that is being debugged is a test already. */
	readonly canKeep = computed(() => {
		const view = this.needs.run.freshView.value;
		const hasStopped = view?.status === "ended" && view.trouble === null;
		return hasStopped && !this.needs.programs.trial.value;
	});

	private readonly origin = computed(() => {
		const program = this.needs.programs.current.value;
		const specification = this.specification.value;
		if (!program || !specification) return undefined;
		return this.needs.origins.ofScore(program, specification);
	});

	readonly outcome = computed(() => this.job.outcomeFor(this.origin.value));

	constructor(private readonly needs: Needs) {
		this.job = new Job(needs);
	}

	/** Adds the finished run to the program's specification, which is made if there is none. */
	async keepRun(): Promise<void> {
		const { core, files, notices, programs, tests } = this.needs;
		const program = programs.current.value;
		if (!program || !this.canKeep.value) return;

		const [first] = programs.specificationsOf(program);
		const before = first && (this.specification.value ?? first);
		const wanted: KeepWanted = before
			? { in: "existing", text: before.text }
			: { in: "new", program: program.name, os: program.settings.os };
		const kept = await core.connection.debug<KeptCase>("pep9/keep", wanted);

		const specification = before
			? this.replaceText(before, kept.text)
			: files.add(newFile(`${stemOf(program.name)}.toml`, kept.text));
		tests.pick(specification.id);
		notices.tell(`Kept in ${specification.name} as "${kept.caseName}".`);
	}

	/** Runs the tests afresh. Gives nothing if that fails, or if a file has changed meanwhile. */
	async make(author: string): Promise<HandedIn | undefined> {
		const origin = this.origin.value;
		if (!origin?.specification) return undefined;

		const { name: file, settings } = origin.program;
		const spec = origin.specification.name;
		await this.job.start(origin, async function* (core) {
			yield await core.ask({ ask: "handIn", spec, file, settings, author });
		});

		const outcome = this.outcome.value;
		return outcome?.standing === "current" ? outcome.result : undefined;
	}

	stop(): void {
		this.job.stop();
	}

	downloadZip(program: WorkFile, { zip }: HandedIn): void {
		const bytes = bytesOf(zip);
		this.needs.platform.download(`${stemOf(program.name)}.zip`, bytes);
	}

	private replaceText(before: WorkFile, text: string): WorkFile {
		const { files } = this.needs;
		if (files.withId(before.id)?.text !== before.text)
			throw new Error(`${before.name} has just changed. Keep the run again.`);

		files.change(before.id, { text });
		return before;
	}
}
