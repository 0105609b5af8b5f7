// A learning system hands out a text entry as a web page. The teacher is shown its words.
import type { OpenedFile } from "../../generated/OpenedFile";

const LINE_ENDERS = "br, p, div, li, tr, pre, h1, h2, h3, h4";

/** A parsed document runs no script and loads nothing, and none of it enters our page. */
function wordsOfPage(html: string): string {
	const { body } = new DOMParser().parseFromString(html, "text/html");
	for (const unseen of body.querySelectorAll("script, style")) unseen.remove();
	for (const element of body.querySelectorAll(LINE_ENDERS)) element.after("\n");
	for (const cell of body.querySelectorAll("td, th")) cell.after("\t");
	for (const picture of body.querySelectorAll("img"))
		picture.after("[a picture]");

	for (const link of body.querySelectorAll("a[href]")) {
		const address = link.getAttribute("href");
		if (address !== link.textContent) link.after(` (${address})`);
	}
	const words = body.textContent ?? "";
	return words.replace(/\n\s*\n/g, "\n").trim();
}

export function readable(file: OpenedFile): OpenedFile {
	const { name, shown } = file;
	if (shown.is !== "text" || !/\.html?$/i.test(name)) return file;
	return { ...file, shown: { is: "text", text: wordsOfPage(shown.text) } };
}
