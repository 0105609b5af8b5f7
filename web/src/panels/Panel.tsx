// A panel of the VS Code extension, drawn with the page's own parts.
import { type JSX, render } from "preact";
import { Converter } from "../draw/converter/Converter";
import type { Ask } from "../draw/converter/forms";
import { SymbolTable } from "../draw/SymbolTable";
import { LatestRun } from "./LatestRun";
import type { Content, Reply, Tell, ToPanel } from "./messages";

function Panel(props: { content: Content; ask: Ask; tell: Tell }): JSX.Element {
	const { content, ask, tell } = props;
	const goTo = (line: number) => tell({ is: "line", line });
	if (content.is === "run") return <LatestRun run={content.run} tell={tell} />;

	return (
		<div class="sheet">
			{content.is === "converter" && <Converter ask={ask} />}
			{content.is === "symbols" && (
				<SymbolTable rows={content.rows} onGoTo={goTo} />
			)}
			{content.is === "text" && <pre>{content.text}</pre>}
			{content.is === "words" && <p>{content.words}</p>}
		</div>
	);
}

/** Gives the function that takes the extension's messages. */
export function startPanel(
	root: Element,
	tell: Tell,
): (message: ToPanel) => void {
	const waiting = new Map<number, (reply: Reply) => void>();
	let lastId = 0;

	const ask: Ask = (question) =>
		new Promise((resolve, reject) => {
			const id = ++lastId;
			waiting.set(id, ({ answer, fault }) => {
				waiting.delete(id);
				if (fault === undefined) resolve(answer as never);
				else reject(new Error(fault));
			});
			tell({ is: "question", id, question });
		});

	tell({ is: "ready" });
	return (message) => {
		if (message.is === "reply") waiting.get(message.id)?.(message);
		else render(<Panel content={message} ask={ask} tell={tell} />, root);
	};
}
