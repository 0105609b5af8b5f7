// The column that shows the machine: its registers, and one of the views of its memory.
import type { JSX } from "preact";
import type { PictureCell } from "../../../generated/PictureCell";
import { hex } from "../../draw/numbers";
import { Picture } from "../../draw/Picture";
import type { DataTab, Subject } from "../../state/layout";
import { usePage } from "../page";
import { Pane } from "../parts/Pane";
import { Tabs } from "../parts/Tabs";
import { Counts } from "./Calls";
import { Console } from "./Console";
import { Memory } from "./Memory";
import { Registers } from "./Registers";
import { Watches } from "./Watches";

const TABS: DataTab[] = [
	"Stack and heap",
	"Memory",
	"Watch",
	"Console",
	"Statistics",
];

function subjectOf({ name, value, address, size }: PictureCell): Subject {
	const title = `${name} at ${hex(address)}`.trim();
	return { title, value, where: { to: "memory", address, size } };
}

export function Machine(): JSX.Element | null {
	const { run, layout } = usePage();
	const view = run.view.value;
	if (!view) return null;

	const tab = layout.dataTab.value;
	const choose = (name: DataTab) => {
		layout.dataTab.value = name;
	};
	const pick = (cell: PictureCell, anchor: DOMRect) =>
		layout.open({ is: "inspect", subject: subjectOf(cell), anchor });
	const tabs = (
		<Tabs label="Data" names={TABS} chosen={tab} onChoose={choose} />
	);

	return (
		<div class="column machine">
			<Registers view={view} />
			<Pane title="Data" name="data" tools={tabs}>
				{tab === "Stack and heap" && (
					<Picture picture={view.picture} onPick={pick} />
				)}
				{tab === "Memory" && <Memory view={view} />}
				{tab === "Watch" && <Watches values={view.watches} />}
				{tab === "Console" && <Console />}
				{tab === "Statistics" && <Counts />}
			</Pane>
		</div>
	);
}
