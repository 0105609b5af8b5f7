import { Uri, type Webview } from "vscode";

/** Gives a webview the script and the style sheet that were built under `name`, and nothing else. */
export function loadBundle(webview: Webview, name: string, body: string): void {
	const folder = Uri.file(__dirname);
	const own = (ending: string) =>
		webview.asWebviewUri(Uri.joinPath(folder, name + ending));
	const policy = `default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}`;

	webview.options = { enableScripts: true, localResourceRoots: [folder] };
	webview.html = `<!doctype html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${policy}">
		<link rel="stylesheet" href="${own(".css")}">${body}<script src="${own(".js")}"></script>`;
}
