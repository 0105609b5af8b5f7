// Makes the store, the editor and the panes, and joins them to the browser.
import { render } from "preact";
import hanoi from "../../asm/hanoi.pep";
import { coreDigest, inWorkers } from "./core/workers";
import { Entrance } from "./desk/entrance";
import { Editor } from "./editor/editor";
import { createStore } from "./state/store";
import { App } from "./ui/App";
import { onKey } from "./ui/keys";
import { type Page, PageContext } from "./ui/page";

/** A download may read its address some time after the click. */
const DOWNLOAD_MS = 60_000;

function download(
	name: string,
	contents: string | Uint8Array<ArrayBuffer>,
): void {
	const blob = new Blob([contents], { type: "application/octet-stream" });
	const link = document.createElement("a");
	link.download = name;
	link.href = URL.createObjectURL(blob);
	link.click();
	setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MS);
}

function onDrag({ exchange }: Page, desk: Entrance, event: DragEvent): void {
	if (!event.dataTransfer?.types.includes("Files")) return;
	// The editor would otherwise paste the file into the one that is shown.
	event.preventDefault();
	event.stopPropagation();
	if (event.type !== "drop") return;

	const files = [...event.dataTransfer.files];
	if (desk.isOpen) desk.drop(files);
	else exchange.open(files);
}

async function openLink({ exchange }: Page): Promise<void> {
	if (location.hash.length < 2) return;
	// A reload must show the reader's edits, not another copy.
	if (await exchange.openLink(location.hash))
		history.replaceState(null, "", location.href.replace(/#.*/, ""));
}

function listen(page: Page, desk: Entrance): void {
	addEventListener("keydown", (event) => {
		if (!desk.isOpen) onKey(page, event);
	});
	addEventListener("dragover", (event) => onDrag(page, desk, event), true);
	addEventListener("drop", (event) => onDrag(page, desk, event), true);
	addEventListener("hashchange", () => openLink(page));
	addEventListener("storage", ({ key }) => page.files.onChangeElsewhere(key));
	addEventListener("beforeunload", (event) => {
		if (page.files.hasUnsaved()) event.preventDefault();
	});
}

function main(): void {
	const platform = {
		startCore: inWorkers(),
		coreDigest: coreDigest(),
		storage: () => localStorage,
		persistStorage: async () => (await navigator.storage?.persist?.()) ?? false,
		download,
		firstFile: { name: "hanoi.pep", text: hanoi },
	};
	const store = createStore(platform);
	const root = document.body.appendChild(document.createElement("div"));
	root.className = "app";
	const desk = new Entrance(platform, root);
	const page = {
		...store,
		editor: new Editor(store),
		openDesk: () => desk.open(),
	};
	listen(page, desk);

	render(
		<PageContext.Provider value={page}>
			<App />
		</PageContext.Provider>,
		root,
	);

	// On a phone the focus would bring up the keyboard.
	if (matchMedia("(pointer: fine)").matches) page.editor.source.focus();
	openLink(page);
	if (location.hash.length < 2) desk.resume();
}

main();
