// The view that holds the page's picture of the stack and the heap.
import {
	commands,
	debug,
	Uri,
	type WebviewView,
	type WebviewViewProvider,
} from "vscode";
import type { Travel } from "../../../web/generated/Travel";
import type { View } from "../../../web/generated/View";
import { isMicrocode } from "./microcode/answers";

export class PictureView implements WebviewViewProvider {
	private view: WebviewView | undefined;
	private wasOffered = false;

	resolveWebviewView(view: WebviewView): void {
		const [{ webview }, folder] = [view, Uri.file(__dirname)];
		const own = (name: string) =>
			webview.asWebviewUri(Uri.joinPath(folder, name));
		const policy = `default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}`;
		this.view = view;
		webview.options = { enableScripts: true, localResourceRoots: [folder] };
		webview.html = `<!doctype html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${policy}">
      <link rel="stylesheet" href="${own("webview.css")}"><main></main><script src="${own("webview.js")}"></script>`;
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
