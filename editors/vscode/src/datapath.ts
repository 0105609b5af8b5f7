// The script of the Datapath panel.
import { drawDatapath } from "../../../web/src/draw/datapath/Datapath";
import type { FromDatapath, ToDatapath } from "./microcode/messages";

declare function acquireVsCodeApi(): {
	postMessage(message: FromDatapath): void;
};

const extension = acquireVsCodeApi();
const part = (selector: string) =>
	document.querySelector(selector) as HTMLElement;
const choice = part("select") as HTMLSelectElement;

function show(message: ToDatapath): void {
	const isEmpty = message.is === "nothing";
	part("header").hidden = isEmpty;
	part("main").hidden = isEmpty;
	part("p").textContent = isEmpty ? message.because : "";
	if (isEmpty) return;

	const { moment, file, titles } = message;
	const offered = titles.length > 0 ? titles : [moment.title];
	part("header span").textContent = file;
	choice.replaceChildren(...offered.map((title) => new Option(title, title)));
	choice.value = moment.title;
	choice.disabled = titles.length === 0;
	drawDatapath(part("main"), moment);
}

addEventListener("message", ({ data }: MessageEvent<ToDatapath>) => show(data));
choice.addEventListener("change", () =>
	extension.postMessage({ is: "chosen", title: choice.value }),
);
extension.postMessage({ is: "ready" });
