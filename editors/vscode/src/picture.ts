// The view that holds the page's picture of the stack and the heap.
import {
	commands,
	debug,
	type WebviewView,
	type WebviewViewProvider,
} from "vscode";
import type { Travel } from "../../../web/generated/Travel";
import type { View } from "../../../web/generated/View";
import { isMicrocode } from "./microcode/answers";
import { loadBundle } from "./panels/bundle";

export class PictureView implements WebviewViewProvider {
	private view: WebviewView | undefined;
	private wasOffered = false;

	resolveWebviewView(view: WebviewView): void {
		const { webview } = view;
		this.view = view;
		loadBundle(webview, "webview", "<main></main>");
		webview.onDidReceiveMessage((travel: Travel | "ready") =>
			travel === "ready"
				? this.refresh()
				: debug.activeDebugSession?.customRequest("pep9/travel", travel),
		);
		view.onDidDispose(() => {
			this.view = undefined;
		});
	}

	clear(): void {
		this.view?.webview.postMessage("over");
	}

	async refresh(): Promise<void> {
		const session = debug.activeDebugSession;
		if (session?.type !== "pep9") return;
		if (isMicrocode(session.configuration.program)) return;
		// VS Code starts the view folded. It is opened once, and then left as the user has it.
		if (!this.wasOffered)
			commands.executeCommand("pep9.picture.focus", { preserveFocus: true });
		this.wasOffered = true;
		if (!this.view?.visible) return;
		const seen: View | undefined = await session
			.customRequest("pep9/view", {})
			.then(undefined, () => undefined);
		// The run may have ended while it was asked.
		const isCurrent = debug.activeDebugSession === session;
		if (seen && isCurrent) this.view?.webview.postMessage(seen.picture);
	}
}
