// The Console tab: the commands of `pep9 debug`, and the log of what they said.
import { effect, signal, untracked } from "@preact/signals";
import type { View } from "../../generated/View";
import type { Core } from "./core";
import type { Files } from "./files";
import type { Motions } from "./motions";
import type { Debugger } from "./run";
import { reasonOf, sentence, statusWords } from "./wording";

interface Needs {
	core: Core;
	files: Files;
	run: Debugger;
	motions: Motions;
}

const LONGEST_LOG = 40_000;

export class DebugConsole {
	readonly log = signal(
		"The commands of pep9 debug work here. Type help for the list.\n",
	);
	/** Whether the events that come now follow from a command. */
	private isCommanding = false;
	/** Whether a command set the run going, so that its stop is to be logged. */
	private awaitsStop = false;

	constructor(private readonly needs: Needs) {
		needs.core.listen({ event: (name, body) => this.onEvent(name, body) });
		effect(() => {
			const view = needs.run.view.value;
			if (view) untracked(() => this.onView(view));
		});
	}

	async enter(line: string): Promise<void> {
		const { core, files, run, motions } = this.needs;
		await run.ready();
		this.append(`> ${line}`);

		// `restart` reads the files again. With other texts or options it must be the page's own.
		core.connection.store(files.all.value);
		const args = { context: "repl", clientRestarts: run.isStale.value };
		this.isCommanding = true;
		try {
			const { result } = await core.connection.debug<{ result: string }>(
				"evaluate",
				{ expression: line, ...args },
			);
			if (result) this.append(result);
		} catch (error) {
			this.append(reasonOf(error));
		}

		await run.refreshAfterEdit();
		this.isCommanding = false;
		if (this.awaitsStop) {
			motions.stopPlaying();
			await run.follow();
		}
	}

	private onEvent(name: string, body: unknown): void {
		// What `display` shows at each stop.
		if (name === "output")
			this.append((body as { output: string }).output.trimEnd());
		if (name === "continued" && this.isCommanding) this.awaitsStop = true;
		if (name === "pep9/restartAsked")
			this.restart((body as { thenContinue: boolean }).thenContinue);
	}

	private async restart(thenRun: boolean): Promise<void> {
		const { run, motions } = this.needs;
		const old = run.current.value;
		await motions.restart({ thenRun });

		const view = run.view.value;
		if (!view || run.current.value === old) return;
		this.awaitsStop = true;
		this.onView(view);
	}

	private onView(view: View): void {
		if (!this.awaitsStop || view.status === "running") return;

		const place = view.trouble?.remarks[0]?.place ?? view.place;
		const where = place ? `: ${place.file}, line ${place.line}` : "";
		const why = view.trouble ? `\n${sentence(view.trouble.message)}` : "";
		const words = statusWords(view) + where + why;
		// A run that waits for input is drawn again when a watch or a value changes.
		if (!this.log.value.endsWith(`${words}\n`)) this.append(words);
		this.awaitsStop = view.status === "waiting";
	}

	private append(text: string): void {
		this.log.value = `${this.log.value}${text}\n`.slice(-LONGEST_LOG);
	}
}
