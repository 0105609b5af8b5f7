// On a first visit, the ways to begin. It goes for good once it is used or closed.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Example } from "../../generated/Example";
import { chooseFiles } from "./commands";
import { usePage } from "./page";
import { Button } from "./parts/Button";

export const WELCOMED = "welcomed";

function Examples({ onChoose }: { onChoose(): void }): JSX.Element {
	const { core, exchange, notices } = usePage();
	const [examples, setExamples] = useState<Example[]>([]);
	useEffect(() => {
		core.connection.ask({ ask: "examples" }).then(setExamples, notices.report);
	}, []);

	function open(name: string): void {
		const example = examples.find((it) => it.name === name);
		if (!example) return;
		exchange.openExample(example).catch(notices.report);
		onChoose();
	}

	const chapters = [...new Set(examples.map(({ chapter }) => chapter))];
	const optionsOf = (chapter: number) =>
		examples
			.filter((example) => example.chapter === chapter)
			.map(({ name, summary }) => (
				<option key={name} value={name}>{`${name}: ${summary}`}</option>
			));

	return (
		<select
			aria-label="Examples by chapter"
			onChange={({ currentTarget }) => open(currentTarget.value)}
		>
			<option value="">Examples by chapter</option>
			{chapters
				.sort((one, other) => one - other)
				.map((chapter) => (
					<optgroup key={chapter} label={`Chapter ${chapter}`}>
						{optionsOf(chapter)}
					</optgroup>
				))}
		</select>
	);
}

export function Welcome(): JSX.Element | null {
	const page = usePage();
	const { files, layout, preferences } = page;
	const [isClosed, setClosed] = useState(
		() => preferences.get(WELCOMED) === "yes",
	);

	function close(): void {
		preferences.set(WELCOMED, "yes");
		setClosed(true);
	}

	// Whoever has another file has found a way to begin.
	const hasBegun =
		files.all.value.length > 1 ||
		files.shown.value.name !== page.platform.firstFile.name;
	useEffect(() => {
		if (hasBegun) close();
	}, [hasBegun]);
	if (isClosed || hasBegun) return null;

	const closing = (action: () => void) => () => {
		action();
		close();
	};
	return (
		<section class="welcome" aria-label="Ways to begin">
			<Button class="link" onClick={closing(() => layout.open({ is: "new" }))}>
				Write a program
			</Button>
			<Button class="link" onClick={closing(() => chooseFiles(page))}>
				Open a file
			</Button>
			<Examples onChoose={close} />
			<Button aria-label="Close this strip" onClick={close}>
				×
			</Button>
		</section>
	);
}
