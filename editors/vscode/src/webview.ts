import type { Picture } from "../../../web/generated/Picture";
import type { Travel } from "../../../web/generated/Travel";
import { drawPicture } from "../../../web/src/draw/Picture";

declare function acquireVsCodeApi(): { postMessage(message: Travel | "ready"): void };

const extension = acquireVsCodeApi();
addEventListener("message", ({ data }: MessageEvent<Picture>) =>
  drawPicture(document.querySelector("main") ?? document.body, data, ({ address, size }) =>
    extension.postMessage({ to: "memory", address, size }),
  ),
);
extension.postMessage("ready");
