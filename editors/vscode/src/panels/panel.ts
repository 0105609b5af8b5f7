// A panel beside the editor. What it shows is drawn by `web/src/panels`.
import { type Disposable, ViewColumn, type WebviewPanel, window } from "vscode";
import type {
	Content,
	FromPanel,
	Reply,
} from "../../../../web/src/panels/messages";
import { showError } from "../launch";
import { loadBundle } from "./bundle";

export interface PanelOwner {
	receive(message: FromPanel): unknown;
	/** The panel has been opened, hidden, shown again or closed. */
	noteVisibility(): void;
}

/** There is one of each kind at most. */
export class Panel implements Disposable {
	private open: WebviewPanel | undefined;
	private content: Content | undefined;

	constructor(
		private readonly kind: string,
		private readonly owner: PanelOwner,
	) {}

	get isOpen(): boolean {
		return this.open !== undefined;
	}

	get isVisible(): boolean {
		return this.open?.visible ?? false;
	}

	reveal(title: string, { preserveFocus = true } = {}): void {
		if (this.open) {
			this.open.title = title;
			this.open.reveal(undefined, preserveFocus);
		} else this.create(title, preserveFocus);
		this.owner.noteVisibility();
	}

	show(content: Content): void {
		this.content = content;
		this.open?.webview.postMessage(content);
	}

	reply(reply: Reply): void {
		this.open?.webview.postMessage(reply);
	}

	dispose(): void {
		this.open?.dispose();
	}

	private create(title: string, preserveFocus: boolean): void {
		const panel = window.createWebviewPanel(
			this.kind,
			title,
			{ viewColumn: ViewColumn.Beside, preserveFocus },
			{ retainContextWhenHidden: true },
		);
		this.open = panel;
		loadBundle(panel.webview, "panel", "<div></div>");

		panel.webview.onDidReceiveMessage((message) => this.receive(message));
		panel.onDidChangeViewState(() => this.owner.noteVisibility());
		panel.onDidDispose(() => {
			this.open = undefined;
			this.content = undefined;
			this.owner.noteVisibility();
		});
	}

	private async receive(message: FromPanel): Promise<void> {
		if (message.is === "ready" && this.content) this.show(this.content);
		try {
			await this.owner.receive(message);
		} catch (why) {
			showError((why as Error).message);
		}
	}
}
