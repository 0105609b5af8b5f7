// The panel for the latest run, whether it is being debugged or has ended.
import { basename } from "node:path";
import { commands, Disposable, window, workspace } from "vscode";
import type { RunProfile } from "../../../../web/generated/RunProfile";
import type { Travel } from "../../../../web/generated/Travel";
import type { View } from "../../../../web/generated/View";
import type { Profiled } from "../../../../web/src/draw/Delay";
import type { FromPanel, RunTab } from "../../../../web/src/panels/messages";
import { goToLine, nameOf } from "../files";
import { reopen } from "../launch";
import type { Run, Runs } from "../runs";
import { Counts } from "./counts";
import { Panel, type PanelOwner } from "./panel";

/** One slice of the work. The core goes on from where it was. */
function profileOf(run: Run): Promise<Profiled> {
	return run
		.request<RunProfile>("pep9/profile", { treeFrom: run.treeFrom })
		.then(
			(profile) => ({ profile }),
			(why: Error) => ({ failure: why.message }),
		);
}

export class LatestRunPanel implements PanelOwner {
	private readonly panel = new Panel("pep9.run", this);
	private readonly counts = new Counts();
	private tab: RunTab = "Calls";
	/** Counts the times that it was to be drawn. Only the latest goes on. */
	private refreshes = 0;
	private isReopening = false;

	constructor(private readonly runs: Runs) {}

	watch(): Disposable {
		const refresh = () => this.refresh();
		return Disposable.from(
			this.panel,
			this.runs.onDidChange(refresh),
			window.onDidChangeVisibleTextEditors(refresh),
			workspace.onDidChangeTextDocument(({ document }) => {
				const { program, os } = this.runs.latest?.launch ?? {};
				if ([program, os].includes(nameOf(document.uri))) refresh();
			}),
		);
	}

	open(tab: RunTab): void {
		this.tab = tab;
		this.panel.reveal("Latest Run");
	}

	noteVisibility(): void {
		this.refresh();
	}

	async receive(message: FromPanel): Promise<void> {
		const run = this.runs.latest;
		if (!run) return;

		if (message.is === "keep") await commands.executeCommand("pep9.keep");
		if (message.is === "travel") await this.travel(run, message.travel);
		if (message.is === "tab") this.tab = message.tab;
		if (message.is === "treeFrom") run.treeFrom = message.step;
		await this.refresh();
	}

	private async travel(run: Run, moment: Travel): Promise<void> {
		if (this.isReopening) return;
		if (run.client && run.launch.noDebug)
			throw new Error("Let the program finish, or stop it. Then click again.");

		// The debugger opens a source in the active group, which would hide this panel.
		await goToLine(run.launch.program);
		if (run.client) {
			await run.client.session.customRequest("pep9/travel", moment);
			return;
		}

		this.isReopening = true;
		try {
			await reopen(run.launch, moment);
		} finally {
			this.isReopening = false;
		}
	}

	/** A run pays for its profile only while this panel is in sight. */
	private async refresh(): Promise<void> {
		const refresh = ++this.refreshes;
		const isLatest = () => refresh === this.refreshes;
		const run = this.runs.latest;
		if (run && this.panel.isVisible) {
			await this.draw(run, isLatest).catch(({ message }: Error) => {
				if (isLatest()) this.say(message);
			});
			return;
		}

		if (this.panel.isVisible) this.say("Run a program, and it is shown here.");
		this.counts.clear();
	}

	private say(words: string): void {
		this.counts.clear();
		this.panel.show({ is: "words", words });
	}

	private async draw(run: Run, isLatest: () => boolean): Promise<void> {
		const { tab } = this;
		const { program } = run.launch;
		const view = await run.request<View>("pep9/view");
		const isStale = await run.isStale();
		const wantsProfile = tab !== "Machine" && view.status !== "running";

		let isComplete = false;
		while (!isComplete) {
			const profiled = wantsProfile ? await profileOf(run) : {};
			if (!isLatest()) return;
			const shown = { program: basename(program), tab, view, isStale };
			this.panel.show({ is: "run", run: { ...shown, ...profiled } });

			// After an edit the counts would stand beside other lines, so they go.
			const { profile } = profiled;
			const hasCounts = tab === "Statistics" && profile?.isComplete && !isStale;
			this.counts.show(program, hasCounts ? profile.lines : []);
			isComplete = profile?.isComplete ?? true;
		}
	}
}
