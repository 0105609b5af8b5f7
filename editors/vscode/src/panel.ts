// The script of a panel.
import type { FromPanel } from "../../../web/src/panels/messages";
import { startPanel } from "../../../web/src/panels/Panel";

declare function acquireVsCodeApi(): { postMessage(message: FromPanel): void };

const extension = acquireVsCodeApi();
const receive = startPanel(
	document.querySelector("div") ?? document.body,
	(it) => extension.postMessage(it),
);
addEventListener("message", ({ data }) => receive(data));
