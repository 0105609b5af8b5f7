// The Testing view: finds the workspace's specifications, and keeps them up to date.
import {
	commands,
	Disposable,
	type TestItem,
	TestRunProfileKind,
	TestRunRequest,
	tests,
	type Uri,
	window,
	workspace,
} from "vscode";
import { bytesOf, nameOf, uriOf } from "./files";
import { withEnding } from "./paths";
import { pickFile, Specification } from "./specification";

/** Folders where other tools keep many files of TOML. */
const LEFT_OUT = ["node_modules", "target", ".git"];
const MOST_CANDIDATES = 200;
/** How long typing must pause before a specification is read again. */
const PAUSE_MS = 500;

export class Testing {
	private readonly controller = tests.createTestController("pep9", "Pep/9");
	/** By name. Only those that turn out to be ours are in the view. */
	private readonly candidates = new Map<string, Specification>();
	private readonly timers = new Map<string, NodeJS.Timeout>();
	private readonly discovered = this.discover();
	private readonly runProfile = this.controller.createRunProfile(
		"Run",
		TestRunProfileKind.Run,
		(request) => this.carryOut(request, "run"),
	);

	start(): Disposable {
		this.controller.createRunProfile(
			"Debug",
			TestRunProfileKind.Debug,
			(request) => this.carryOut(request, "debug"),
		);
		this.controller.refreshHandler = () => this.discover();

		const watcher = workspace.createFileSystemWatcher("**/*");
		const changed = (uri: Uri) => this.noteChange(nameOf(uri));
		return Disposable.from(
			this.controller,
			watcher,
			watcher.onDidCreate(changed),
			watcher.onDidChange(changed),
			watcher.onDidDelete(changed),
			workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
				if (contentChanges.length > 0) changed(document.uri);
			}),
			workspace.onDidChangeConfiguration((event) => {
				if (!event.affectsConfiguration("pep9")) return;
				for (const known of this.candidates.values()) known.noteChange();
				this.discover();
			}),
		);
	}

	isSpecification(file: string): boolean {
		return this.candidates.get(file)?.isOurs ?? false;
	}

	/** Runs a specification, or the one for a program. */
	async runFor(file: string): Promise<void> {
		await this.discovered;
		const own = await this.update(file);
		const specification = own.isOurs ? own : await this.chooseFor(file);
		if (!specification) return;

		await commands.executeCommand("workbench.view.testing.focus");
		const { item } = specification;
		const request = new TestRunRequest([item], [], this.runProfile);
		await this.carryOut(request, "run");

		// This unfolds the specification, to show its cases.
		const shown = specification.firstFailure ?? item;
		await commands.executeCommand("vscode.revealTestInExplorer", shown);
	}

	/** Those that test a program, or else one that has its name and tests no other. */
	async specificationsOf(program: string): Promise<string[]> {
		await this.discovered;
		const namesake = await this.update(withEnding(program, ".toml"));
		const own = this.specifications().filter((it) => it.program === program);
		if (own.length > 0) return own.map(({ name }) => name);

		// One whose cases have all been deleted is not in the view, and is still the program's.
		const exists = (await bytesOf(namesake.name)) !== undefined;
		return exists && !namesake.program ? [namesake.name] : [];
	}

	private async chooseFor(program: string): Promise<Specification | undefined> {
		const all = this.specifications();
		if (all.length === 0)
			throw new Error(
				"There is no specification here: a .toml file with a [[case]].",
			);

		const own = all.filter((it) => it.program === program);
		if (own.length === 1) return own[0];

		const names = all.map(({ name }) => name);
		const picked = await pickFile(names, "Which tests should it be run on?");
		const specification = all.find(({ name }) => name === picked);
		await specification?.choose(program);
		return specification;
	}

	private specifications(): Specification[] {
		return [...this.candidates.values()].filter(({ isOurs }) => isOurs);
	}

	private async discover(): Promise<void> {
		const leftOut = `**/{${LEFT_OUT.join(",")}}/**`;
		const found = workspace.findFiles("**/*.toml", leftOut, MOST_CANDIDATES);
		for (const uri of await found) await this.update(nameOf(uri));
	}

	/** Reads a file again, and adds it to the view or takes it out. */
	async update(name: string): Promise<Specification> {
		const candidate =
			this.candidates.get(name) ?? new Specification(name, this.controller);
		this.candidates.set(name, candidate);
		await candidate.list();

		if (candidate.isOurs) this.controller.items.add(candidate.item);
		else this.controller.items.delete(name);

		// The editor's title has a button for these.
		const paths = this.specifications().map((it) => uriOf(it.name).fsPath);
		commands.executeCommand("setContext", "pep9.specifications", paths);
		return candidate;
	}

	private noteChange(file: string): void {
		for (const specification of this.specifications()) {
			specification.noteChange(file);
			if (specification.reads(file)) this.updateSoon(specification.name);
		}

		const folders = workspace.asRelativePath(uriOf(file)).split("/");
		const isInLeftOut = folders.some((name) => LEFT_OUT.includes(name));
		if (file.endsWith(".toml") && !isInLeftOut) this.updateSoon(file);
	}

	private updateSoon(name: string): void {
		clearTimeout(this.timers.get(name));
		const timer = setTimeout(() => this.update(name), PAUSE_MS);
		this.timers.set(name, timer);
	}

	private async carryOut(
		request: TestRunRequest,
		manner: "run" | "debug",
	): Promise<void> {
		const { include, exclude = [] } = request;
		const isAmong = (items: readonly TestItem[], item: TestItem) =>
			items.some((it) => it === item || it === item.parent);
		const isWanted = (item: TestItem) =>
			(!include || isAmong(include, item)) && !isAmong(exclude, item);
		const isConcerned = ({ item }: Specification) =>
			isWanted(item) || include?.some((it) => it.parent === item);

		const concerned = this.specifications().filter(isConcerned);
		// Only one program can be debugged at a time.
		if (manner === "debug") concerned.splice(1);

		const run = this.controller.createTestRun(request);
		try {
			for (const specification of concerned)
				await specification[manner](run, isWanted);
		} catch (why) {
			window.showErrorMessage(String(why));
		} finally {
			run.end();
		}
	}
}
