// The counts and the tree of calls of the run. The core works them out only while one is on show.
import { computed, effect, signal, untracked } from "@preact/signals";
import type { ProfileWanted } from "../../generated/ProfileWanted";
import type { RunProfile } from "../../generated/RunProfile";
import type { Profiled } from "../draw/Delay";
import type { Core } from "./core";
import type { Layout } from "./layout";
import type { Debugger, Run } from "./run";
import { reasonOf } from "./wording";

interface Needs {
	core: Core;
	layout: Layout;
	run: Debugger;
}

export class Profiler {
	private readonly found = signal<(Profiled & { run: Run }) | undefined>(
		undefined,
	);
	private readonly chosenStart = signal<{ run?: Run; step: number }>({
		step: 0,
	});
	/** Counts the times that the profile was asked for. Only the latest goes on. */
	private requests = 0;

	/** Never that of another run. */
	readonly current = computed<Profiled>(() => {
		const found = this.found.value;
		return found?.run === this.needs.run.current.value ? (found ?? {}) : {};
	});

	readonly showsCounts = computed(() => {
		const { showsMachine, dataTab } = this.needs.layout;
		return showsMachine.value && dataTab.value === "Statistics";
	});

	constructor(private readonly needs: Needs) {
		const { layout, run } = needs;
		effect(() => {
			const request = ++this.requests;
			const isWanted = layout.showsCalls.value || this.showsCounts.value;
			if (!isWanted) return;

			const held = run.current.value;
			const start = this.chosenStart.value;
			if (!held || run.view.value?.status === "running") return;
			const treeFrom = start.run === held ? start.step : 0;
			untracked(() => this.catchUp(held, { treeFrom }, request));
		});
	}

	/** Shows the call that is live at `step`, and its calls from then on. */
	showTreeFrom(step: number): void {
		this.chosenStart.value = { run: this.needs.run.current.peek(), step };
	}

	private async catchUp(
		held: Run,
		wanted: ProfileWanted,
		request: number,
	): Promise<void> {
		const { core, run } = this.needs;
		let isComplete = false;

		while (!isComplete) {
			const found: Profiled = await core.connection
				.debug<RunProfile>("pep9/profile", wanted)
				.then(
					(profile) => ({ profile }),
					(error) => ({ failure: reasonOf(error) }),
				);
			// A launch that was under way may have been answered for.
			await run.ready();
			if (request !== this.requests) return;

			this.found.value = { run: held, ...found };
			isComplete = found.profile?.isComplete ?? true;
		}
	}
}
