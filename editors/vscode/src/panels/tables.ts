// Two other views of a file, which follow its edits: its symbols, and its bytes as bits.
import { basename } from "node:path";
import { Disposable, workspace } from "vscode";
import type { Content, FromPanel } from "../../../../web/src/panels/messages";
import { ask, machineOptions } from "../core";
import { goToLine, nameOf } from "../files";
import { Panel, type PanelOwner } from "./panel";

/** How long typing must pause before the file is assembled again. */
const PAUSE_MS = 300;

const TITLES = { symbols: "Symbols of", binary: "Binary of" };
type Table = keyof typeof TITLES;

async function contentOf(table: Table, file: string): Promise<Content> {
	const settings = machineOptions();
	const files = [file, settings.os];
	if (table === "binary") {
		const text = await ask({ ask: "binary", file, settings }, ...files);
		return { is: "text", text };
	}

	const rows = await ask({ ask: "symbols", file, settings }, ...files);
	return { is: "symbols", rows };
}

export class TablePanel implements PanelOwner {
	private readonly panel: Panel;
	private file = "";
	private timer: NodeJS.Timeout | undefined;
	/** Counts the times that the core was asked. Only the latest answer is shown. */
	private askings = 0;

	constructor(private readonly table: Table) {
		this.panel = new Panel(`pep9.${table}`, this);
	}

	watch(): Disposable {
		return Disposable.from(
			this.panel,
			workspace.onDidChangeTextDocument(({ document }) => {
				const name = nameOf(document.uri);
				const matters = name === this.file || name === machineOptions().os;
				if (matters) this.refreshSoon();
			}),
			workspace.onDidChangeConfiguration(() => this.refreshSoon()),
		);
	}

	open(file: string): void {
		this.file = file;
		this.panel.reveal(`${TITLES[this.table]} ${basename(file)}`);
	}

	noteVisibility(): void {
		this.refresh();
	}

	async receive(message: FromPanel): Promise<void> {
		if (message.is === "line") await goToLine(this.file, message.line);
	}

	private refreshSoon(): void {
		clearTimeout(this.timer);
		this.timer = setTimeout(() => this.refresh(), PAUSE_MS);
	}

	private async refresh(): Promise<void> {
		if (!this.panel.isVisible) return;

		const asking = ++this.askings;
		const content = await contentOf(this.table, this.file).catch(
			(why): Content => ({ is: "text", text: why.message ?? String(why) }),
		);
		if (asking === this.askings) this.panel.show(content);
	}
}
