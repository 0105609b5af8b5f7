import type { Picture } from "../../../web/generated/Picture";
import type { Travel } from "../../../web/generated/Travel";
import { drawPicture } from "../../../web/src/draw/Picture";

declare function acquireVsCodeApi(): {
	postMessage(message: Travel | "ready"): void;
};

const extension = acquireVsCodeApi();
const root = document.querySelector("main") ?? document.body;
addEventListener("message", ({ data }: MessageEvent<Picture | "over">) => {
	root.hidden = data === "over";
	if (data !== "over")
		drawPicture(root, data, ({ address, size }) =>
			extension.postMessage({ to: "memory", address, size }),
		);
});
extension.postMessage("ready");
