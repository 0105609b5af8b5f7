// The extension's panel for the latest run: its tree of calls, its statistics and its machine.
import type { JSX } from "preact";
import type { Travel } from "../../generated/Travel";
import { CallTree } from "../draw/CallTree";
import { Delay } from "../draw/Delay";
import { grouped } from "../draw/numbers";
import { Picture } from "../draw/Picture";
import { RegisterBank } from "../draw/RegisterBank";
import { Statistics } from "../draw/Statistics";
import { statusWords } from "../state/wording";
import { Button } from "../ui/parts/Button";
import { SCROLLABLE } from "../ui/parts/prose";
import { Tabs } from "../ui/parts/Tabs";
import { RUN_TABS, type ShownRun, type Tell } from "./messages";

interface Props {
	run: ShownRun;
	tell: Tell;
}

function Body({ run, tell }: Props): JSX.Element {
	const { tab, view, profile, failure } = run;
	const go = (travel: Travel) => tell({ is: "travel", travel });

	if (tab === "Machine") {
		return (
			<>
				<RegisterBank
					registers={view.registers}
					onPick={({ name }) => go({ to: "register", name })}
				/>
				<Picture
					picture={view.picture}
					onPick={({ address, size }) => go({ to: "memory", address, size })}
				/>
			</>
		);
	}

	return (
		<>
			<Delay profile={profile} failure={failure} />
			{profile && tab === "Statistics" && <Statistics profile={profile} />}
			{profile && tab === "Calls" && (
				<CallTree
					profile={profile}
					step={view.step}
					onTravel={(step) => go({ to: "step", step })}
					onShowFrom={(step) => tell({ is: "treeFrom", step })}
				/>
			)}
		</>
	);
}

export function LatestRun({ run, tell }: Props): JSX.Element {
	const { program, tab, view, isStale } = run;
	const canKeep = view.status === "ended" && !view.trouble && !isStale;

	return (
		<div class="app">
			<header class="toolbar">
				<Tabs
					label="Views"
					names={RUN_TABS}
					chosen={tab}
					onChoose={(chosen) => tell({ is: "tab", tab: chosen })}
				/>
				{canKeep && (
					<Button class="framed keep" onClick={() => tell({ is: "keep" })}>
						Keep as a test
					</Button>
				)}
			</header>
			<section class="run" aria-label={tab} {...SCROLLABLE}>
				<Body run={run} tell={tell} />
			</section>
			<div class="timeline" role="status">
				{program}: {statusWords(view)}, at step {grouped(view.step)} of{" "}
				{grouped(view.furthest)}
				{isStale && <strong>out of date: run it again</strong>}
			</div>
		</div>
	);
}
