// One specification in the Testing view: its cases, and runs of them.
import { basename } from "node:path";
import {
	type CancellationToken,
	debug,
	Location,
	Range,
	type TestController,
	type TestItem,
	TestMessage,
	type TestRun,
	window,
	workspace,
} from "vscode";
import type { CaseVerdict } from "../../../web/generated/CaseVerdict";
import type { Suite } from "../../../web/generated/Suite";
import { nameOf, uriOf } from "./files";
import { start } from "./launch";
import { askSuite } from "./suite";

export async function pickFile(
	names: string[],
	placeHolder: string,
): Promise<string | undefined> {
	const choices = names.map((name) => ({
		label: workspace.asRelativePath(uriOf(name)),
		name,
	}));
	choices.sort((one, other) => one.label.localeCompare(other.label));
	return (await window.showQuickPick(choices, { placeHolder }))?.name;
}

/** Asks only if there is a choice. */
export async function pickSpecification(
	names: string[],
): Promise<string | undefined> {
	if (names.length === 1) return names[0];
	return pickFile(names, "Which specification?");
}

function messagesFor(verdict: CaseVerdict, item: TestItem): TestMessage[] {
	const { reason, explanation, outputs } = verdict;
	const messages = [new TestMessage(`${reason}\n${explanation}`)];
	// VS Code opens the last message first.
	if (outputs)
		messages.push(TestMessage.diff(reason, outputs.expected, outputs.printed));

	for (const message of messages)
		if (item.uri && item.range)
			message.location = new Location(item.uri, item.range);
	return messages;
}

export class Specification {
	readonly item: TestItem;
	/** The core's latest answer. */
	private suite: Suite | undefined;
	/** What the user chose to test, in place of the specification's own program. */
	private chosen: string | undefined;
	/** The files that the results on show were made from. */
	private resultsRestOn = new Set<string>();
	private listings = 0;

	constructor(
		readonly name: string,
		private readonly controller: TestController,
	) {
		const uri = uriOf(name);
		const label = workspace.asRelativePath(uri);
		this.item = controller.createTestItem(name, label, uri);
	}

	/** Other tools have files of TOML too. */
	get isOurs(): boolean {
		return this.item.children.size > 0 || this.item.error !== undefined;
	}

	get program(): string | undefined {
		const path = this.suite?.program;
		return path ? nameOf(uriOf(path)) : undefined;
	}

	get firstFailure(): TestItem | undefined {
		const cases = this.suite?.cases ?? [];
		const failed = cases.find(({ verdict }) => verdict?.passed === false);
		return failed && this.item.children.get(failed.name);
	}

	/** Whether this file has a part in which cases there are. */
	reads(file: string): boolean {
		const files = this.suite?.files ?? [];
		return files.some((name) => nameOf(uriOf(name)) === file);
	}

	/** With no file, it is the settings that have changed. */
	noteChange(file?: string): void {
		if (file !== undefined && !this.resultsRestOn.has(file)) return;
		this.resultsRestOn.clear();
		this.controller.invalidateTestResults(this.item);
	}

	async choose(program: string): Promise<void> {
		if (program === this.program) return;
		this.chosen = program;
		this.noteChange();
		await this.list();
	}

	async list(): Promise<void> {
		const listing = ++this.listings;
		const suite = await this.ask(false);
		const isLatest = listing === this.listings;
		if (suite && isLatest) this.show(suite);
	}

	private ask(run: boolean, token?: CancellationToken) {
		const program = this.chosen ?? null;
		return askSuite({ spec: this.name, program, run }, token);
	}

	private show(suite: Suite): void {
		this.suite = suite;
		this.item.description = suite.program ? basename(suite.program) : undefined;
		const isBroken = suite.problem !== null && suite.cases.length === 0;
		this.item.error = isBroken ? (suite.problem ?? undefined) : undefined;

		const { children, uri } = this.item;
		const cases = suite.cases.map(({ name, line }) => {
			const item =
				children.get(name) ?? this.controller.createTestItem(name, name, uri);
			item.range = new Range(line - 1, 0, line - 1, 0);
			return item;
		});
		children.replace(cases);
	}

	/** Gives whether there is a program to test, or else a problem to show. */
	private async ensureProgram(): Promise<boolean> {
		await this.list();
		if (this.program || this.item.error) return true;

		const pattern = this.suite?.isMicrocode ? "**/*.pepcpu" : "**/*.{pep,pepo}";
		const found = await workspace.findFiles(pattern);
		const question = `Which program should ${this.item.label} test?`;
		const picked = await pickFile(found.map(nameOf), question);
		if (picked) await this.choose(picked);
		return picked !== undefined;
	}

	private wantedCases(isWanted: (item: TestItem) => boolean): TestItem[] {
		return [...this.item.children].map(([, item]) => item).filter(isWanted);
	}

	/** All cases run, since a check may judge what they did together. Only the wanted are reported. */
	async run(
		run: TestRun,
		isWanted: (item: TestItem) => boolean,
	): Promise<void> {
		if (!(await this.ensureProgram())) return;
		for (const item of this.wantedCases(isWanted)) run.started(item);

		const suite = await this.ask(true, run.token);
		if (!suite) return;
		this.show(suite);
		this.resultsRestOn = new Set(suite.files.map((it) => nameOf(uriOf(it))));
		if (suite.problem !== null) {
			run.errored(this.item, new TestMessage(suite.problem));
			return;
		}

		for (const { name, verdict } of suite.cases) {
			const item = this.item.children.get(name);
			if (!verdict || !item || !isWanted(item)) continue;
			if (verdict.passed) run.passed(item);
			else run.failed(item, messagesFor(verdict, item));

			const line = `${verdict.passed ? "pass" : "FAIL"}  ${name}\n`;
			const report = line + verdict.explanation;
			run.appendOutput(report.replaceAll("\n", "\r\n"));
		}
	}

	/** Debugs the first wanted case that fails, or else the first. */
	async debug(
		run: TestRun,
		isWanted: (item: TestItem) => boolean,
	): Promise<void> {
		await this.run(run, isWanted);
		const { suite, program } = this;
		const names = this.wantedCases(isWanted).map((item) => item.id);
		const cases = suite?.cases.filter(({ name }) => names.includes(name)) ?? [];
		const chosen = cases.find((it) => !it.verdict?.passed) ?? cases[0];
		if (!suite || !program || !chosen?.verdict) return;

		const { name, input, microcode } = chosen;
		if (microcode) {
			await start({ program, case: microcode, stopOnEntry: true });
			return;
		}
		if (suite.isMicrocode) {
			window.showWarningMessage(`"${name}" has no state to debug from.`);
			return;
		}

		if (input === null) {
			window.showWarningMessage(
				`"${name}" cannot be debugged, because it is not a plain run of the program on some input.`,
			);
			return;
		}

		// With no breakpoint to stop at, the run would be over at once.
		const stopOnEntry = !debug.breakpoints.some(({ enabled }) => enabled);
		const launch = { ...suite.settings, program, input, stopOnEntry };
		await start({ ...launch, echoInput: true });
	}
}
