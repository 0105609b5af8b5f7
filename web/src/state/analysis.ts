// What the language server says about the file that is shown: its problems, its colours and its listing.
import { computed, effect, signal } from "@preact/signals";
import type {
	CodeAction,
	Diagnostic,
	SemanticTokens,
} from "vscode-languageserver-types";
import type { Disassembly } from "../../generated/Disassembly";
import type { Margins } from "../../generated/Margins";
import type { WorkFile } from "./format";
import { LanguageServer, type Needs as ServerNeeds } from "./languageServer";
import type { Layout } from "./layout";
import { type Warning, waits } from "./unfinished";

interface Needs extends ServerNeeds {
	layout: Layout;
}

export interface Problem {
	diagnostic: Diagnostic & Warning;
	fixes: CodeAction[];
}

export interface Findings {
	/** As it was when they were found. */
	file: WorkFile;
	problems: Problem[];
}

export interface Annotations {
	file: WorkFile;
	tokens: number[];
	/** There are none while the listing is hidden. */
	margins: Margins | null;
	disassembly?: Disassembly;
}

/** A line that is half typed is not an error yet. */
const PATIENCE_MS = 500;

export class Analysis {
	readonly server: LanguageServer;
	readonly annotations = signal<Annotations | undefined>(undefined);
	/** Never those of another file, though they may lag an edit. */
	readonly findings = computed(() => {
		const listed = this.listed.value;
		const isOfShown = listed?.file.id === this.needs.files.shown.value.id;
		if (!isOfShown) return undefined;

		const before = this.beforeWriting.value;
		if (before?.file.id !== listed.file.id) return listed;
		const old = before.problems.map(({ diagnostic }) => diagnostic);
		const problems = listed.problems.filter((it) => !waits(it.diagnostic, old));
		return { ...listed, problems };
	});

	/** While the user is writing, what was listed when that began. */
	private readonly beforeWriting = signal<Findings | undefined>(undefined);
	private readonly listed = signal<Findings | undefined>(undefined);
	private latest: Findings | undefined;
	private patience: ReturnType<typeof setTimeout> | undefined;
	/** Counts the changes that call for a new analysis. */
	private changes = 0;
	private isWorking = false;

	constructor(private readonly needs: Needs) {
		const { core, files, kinds, layout } = needs;
		this.server = new LanguageServer(needs);

		const kind = computed(() => kinds.of(files.shown.value));
		const setup = computed(() => this.server.setupOf(files.shown.value));
		effect(() => {
			void [files.shown.value, kind.value, setup.value, core.current.value];
			void layout.showsListing.value;
			this.changes++;
			clearTimeout(this.patience);
			queueMicrotask(() => this.catchUp());
		});
	}

	/** Until `endWriting`, new warnings that may only follow from missing lines are kept back. */
	beginWriting(): void {
		this.beforeWriting.value ??= this.listed.peek();
	}

	endWriting(): void {
		this.beforeWriting.value = undefined;
	}

	/** Lets the core start on an edit that has yet to reach the store, unless it is busy. */
	foresee(text: string): void {
		if (!this.isWorking) this.server.foresee(text);
	}

	/** Ends the wait for a half-typed line. */
	listNow(): void {
		this.listed.value = this.latest;
	}

	/** One analysis at a time, and the last is of the latest text. */
	private async catchUp(): Promise<void> {
		if (this.isWorking) return;
		this.isWorking = true;
		let analysed: number;
		do {
			analysed = this.changes;
			await this.analyse().catch(this.needs.notices.report);
		} while (analysed !== this.changes);
		this.isWorking = false;
	}

	private async analyse(): Promise<void> {
		const file = this.needs.files.shown.value;
		const asOf = this.changes;

		const found = await this.diagnose(file);
		if (asOf !== this.changes) return;
		this.list(found);

		// The colours come second, since the old ones follow an edit well enough until then.
		const annotations = await this.annotate(file);
		if (asOf === this.changes) this.annotations.value = annotations;
	}

	private async diagnose(file: WorkFile): Promise<Findings> {
		const { kinds } = this.needs;
		const isCode = kinds.of(file) !== undefined && kinds.isProgram(file);
		const actions = await this.server.quickFixes();
		if (!isCode || file.text.trim() === "") return { file, problems: [] };

		const fixesOf = (diagnostic: Diagnostic): CodeAction[] => {
			const sought = JSON.stringify(diagnostic);
			return (actions ?? []).filter(({ diagnostics }) =>
				diagnostics?.some((it) => JSON.stringify(it) === sought),
			);
		};
		const problems = this.server.published.map((diagnostic) => ({
			diagnostic,
			fixes: fixesOf(diagnostic),
		}));
		return { file, problems };
	}

	private async annotate(file: WorkFile): Promise<Annotations> {
		const showsListing = this.needs.layout.showsListing.value;
		const [tokens, margins, disassembly] = await Promise.all([
			this.server.request<SemanticTokens>("textDocument/semanticTokens/full"),
			showsListing ? this.server.request<Margins>("pep9/margins") : null,
			this.disassemble(file),
		]);
		return { file, tokens: tokens?.data ?? [], margins, disassembly };
	}

	private async disassemble(file: WorkFile): Promise<Disassembly | undefined> {
		const { core, files, kinds } = this.needs;
		if (kinds.of(file) !== "object") return undefined;

		core.connection.store(files.all.value);
		const { name, settings } = file;
		// Why it fails is in the list of problems.
		return core.connection
			.ask({ ask: "disassemble", file: name, settings })
			.catch(() => undefined);
	}

	private list(found: Findings): void {
		const before = this.listed.value;
		const isWorse =
			before?.file.id === found.file.id &&
			before.file.text !== found.file.text &&
			found.problems.length > before.problems.length;

		this.latest = found;
		if (isWorse) this.patience = setTimeout(() => this.listNow(), PATIENCE_MS);
		else this.listNow();
	}
}
