import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { files } from "../state/files";
import { isSpecification } from "../state/format";
import { isHanoi } from "../state/language";
import { type Column, column, helpTopic, showsMachine } from "../state/layout";
import { dismiss, notices } from "../state/notices";
import { isStale, view } from "../state/run";
import { Dialogs } from "./Dialogs";
import { Hanoi } from "./Hanoi";
import { Header } from "./Header";
import { Help } from "./Help";
import { Machine } from "./Machine";
import { Divider, Tabs } from "./Panes";
import { prose } from "./prose";
import { Source } from "./Source";
import { PreparedInput, Terminal } from "./Terminal";
import { Tests } from "./Tests";
import { Timeline, Toolbar } from "./Toolbar";

const hasMachine = computed(
	() => showsMachine.value && view.value !== undefined,
);
const hasTowers = computed(
	() => isHanoi.value || (!isStale.value && !!view.value?.towers?.moves),
);
/** Joined, so that typing in a file does not draw everything again. */
const specNames = computed(() =>
	files.value
		.flatMap(({ name }) => (isSpecification(name) ? name : []))
		.join("/"),
);

function Notices(): JSX.Element {
	return (
		<div class="notices">
			{notices.value.map(({ topic, text, isError, action }) => (
				<div
					key={topic}
					class={isError ? "notice failed" : "notice"}
					role={isError ? "alert" : "status"}
				>
					<span>{text.includes("\n") ? text : prose(text)}</span>
					{action && (
						<button
							type="button"
							class="framed"
							onClick={() => {
								action.run();
								if (!isError) dismiss(topic);
							}}
						>
							{action.label}
						</button>
					)}
					<button
						type="button"
						aria-label="Dismiss"
						onClick={() => dismiss(topic)}
					>
						×
					</button>
				</div>
			))}
		</div>
	);
}

const LiveMachine = (): JSX.Element | null =>
	view.value ? <Machine view={view.value} /> : null;

function Side(): JSX.Element {
	return (
		<div class="column side">
			{hasTowers.value && <Hanoi />}
			{hasTowers.value && <Divider name="towers" axis="y" sizes="previous" />}
			{specNames.value && <Tests specs={specNames.value.split("/")} />}
			{specNames.value && <Divider name="tests" axis="y" sizes="previous" />}
			<Terminal />
			<Divider name="prepared input" axis="y" sizes="next" />
			<PreparedInput />
		</div>
	);
}

export function App(): JSX.Element {
	const columns: Column[] = hasMachine.value
		? ["Source", "Machine", "Terminal"]
		: ["Source", "Terminal"];
	const chosen = columns.includes(column.value) ? column.value : "Source";
	const choose = (name: Column) => {
		column.value = name;
	};
	return (
		<>
			<Header />
			<Toolbar />
			<nav class="columns" aria-label="Panes">
				<Tabs label="Panes" names={columns} chosen={chosen} onChoose={choose} />
			</nav>
			<main data-column={chosen} class={isStale.value ? "stale" : ""}>
				<Source />
				{hasMachine.value && <Divider name="machine" axis="x" sizes="next" />}
				{hasMachine.value && <LiveMachine />}
				<Divider name="terminal" axis="x" sizes="next" />
				<Side />
				{helpTopic.value !== undefined && <Help topic={helpTopic.value} />}
				<Notices />
			</main>
			<Timeline />
			<Dialogs />
		</>
	);
}
