// Where each pane stands, and when it is there.
import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import type { Column } from "../state/layout";
import { Dialogs } from "./dialogs/Dialogs";
import { Header } from "./Header";
import { Help } from "./help/Help";
import { MicroTimeline, MicroToolbar } from "./microcode/Controls";
import { Cpu } from "./microcode/Cpu";
import { UnitTests } from "./microcode/UnitTests";
import { Notices, StorageWarning } from "./Notices";
import { usePage } from "./page";
import { Calls } from "./panes/Calls";
import { Machine } from "./panes/Machine";
import { PreparedInput } from "./panes/PreparedInput";
import { Source } from "./panes/Source";
import { Terminal } from "./panes/Terminal";
import { Tests } from "./panes/Tests";
import { hasTowers, Towers } from "./panes/Towers";
import { Divider } from "./parts/Divider";
import { Tabs } from "./parts/Tabs";
import { Timeline } from "./Timeline";
import { Toolbar } from "./Toolbar";
import { Welcome } from "./Welcome";

function Side(): JSX.Element {
	const page = usePage();
	// Computed, so that a key or a step does not draw everything again.
	const showsTowers = useComputed(() => hasTowers(page)).value;
	const showsTests = useComputed(() => !!page.tests.specification.value).value;

	return (
		<div class="column side">
			{showsTowers && <Towers />}
			{showsTowers && <Divider name="towers" axis="y" sizes="previous" />}
			{showsTests && <Tests />}
			{showsTests && <Divider name="tests" axis="y" sizes="previous" />}
			<Terminal />
			<Divider name="prepared input" axis="y" sizes="next" />
			<PreparedInput />
		</div>
	);
}

export function App(): JSX.Element {
	const { layout, run, microcode } = usePage();
	const isMicrocode = microcode.isInHand.value;
	const hasMachine =
		!isMicrocode && layout.showsMachine.value && !!run.current.value;
	const columns: Column[] = ["Source"];
	if (hasMachine) columns.push("Machine");
	columns.push(isMicrocode ? "Datapath" : "Terminal");

	const chosen = columns.find((it) => it === layout.column.value) ?? "Source";
	const choose = (name: Column) => {
		layout.column.value = name;
	};
	const helpTopic = layout.helpTopic.value;

	return (
		<>
			<Header />
			{isMicrocode ? <MicroToolbar /> : <Toolbar />}
			<Welcome />
			<nav class="columns" aria-label="Panes">
				<Tabs label="Panes" names={columns} chosen={chosen} onChoose={choose} />
			</nav>

			<main data-column={chosen} class={run.isStale.value ? "stale" : ""}>
				<Source>{isMicrocode && <UnitTests />}</Source>
				{hasMachine && <Divider name="machine" axis="x" sizes="next" />}
				{hasMachine && <Machine />}
				<Divider
					name={isMicrocode ? "datapath" : "terminal"}
					axis="x"
					sizes="next"
				/>
				{isMicrocode ? <Cpu /> : <Side />}
				{helpTopic !== undefined && <Help topic={helpTopic} />}
				<Notices />
			</main>

			{!isMicrocode && <Calls />}
			<StorageWarning />
			{isMicrocode ? <MicroTimeline /> : <Timeline />}
			<Dialogs />
		</>
	);
}
