import { render } from "preact";
import { source } from "./editor/editor";
import { openFiles, openLink } from "./state/exchange";
import { App } from "./ui/App";
import { onKey } from "./ui/commands";

function onDrag(event: DragEvent): void {
	if (!event.dataTransfer?.types.includes("Files")) return;
	// The editor would otherwise paste the file into the one that is open.
	event.preventDefault();
	event.stopPropagation();
	if (event.type === "drop") openFiles([...event.dataTransfer.files]);
}

addEventListener("keydown", onKey);
addEventListener("dragover", onDrag, true);
addEventListener("drop", onDrag, true);
addEventListener("hashchange", openLink);
render(
	<App />,
	document.body.appendChild(
		Object.assign(document.createElement("div"), { className: "app" }),
	),
);
if (matchMedia("(pointer: fine)").matches) source.focus();
openLink();
