// The calls of a run as a tree, with the present moment marked in it.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { RunProfile } from "../../generated/RunProfile";
import type { TreeCall } from "../../generated/TreeCall";
import { type Branch, Branches } from "./Branches";
import { bringIntoView, keepFitted } from "./fitting";
import { counted } from "./numbers";

interface Props {
	profile: RunProfile;
	/** The present moment. */
	step: number;
	onTravel(step: number): void;
	/** Asks for the tree from another step. */
	onShowFrom(step: number): void;
}

type Phase = "future" | "live" | "returned";

function phaseOf({ start, end }: TreeCall, step: number): Phase {
	if (step < start) return "future";
	return end !== null && end <= step ? "returned" : "live";
}

function Call(props: Props & { call: TreeCall; isPresent: boolean }) {
	const { call, step, isPresent, onTravel } = props;
	const { title, result, start, end } = call;

	return (
		<span
			class={`node ${phaseOf(call, step)}`}
			aria-current={isPresent ? "step" : undefined}
		>
			<button
				type="button"
				title="Go to where this call begins"
				onClick={() => onTravel(start)}
			>
				{title}
			</button>
			{result !== null && end !== null && (
				<button
					type="button"
					class="result"
					title="Go to where it has returned"
					aria-label={`${title} gives ${result}`}
					onClick={() => onTravel(end)}
				>
					→ {result}
				</button>
			)}
		</span>
	);
}

function hiddenCalls(call: TreeCall, { onShowFrom }: Props): Branch {
	const node = (
		<button
			type="button"
			class="node more"
			onClick={() => onShowFrom(call.hiddenFrom)}
		>
			{counted(call.hidden, "more call")}
		</button>
	);
	return { key: "more", node, children: [] };
}

/** The calls come in the order of their starts, each with its level. */
function rootOf(props: Props): Branch[] {
	const { calls } = props.profile;
	const present = calls.findLast((it) => phaseOf(it, props.step) === "live");
	const top: Branch[] = [];
	const siblingsAt = [top];

	const branches = calls.map((call) => {
		const node = <Call {...props} call={call} isPresent={call === present} />;
		const branch: Branch = { key: String(call.start), node, children: [] };
		siblingsAt[call.level]?.push(branch);
		siblingsAt[call.level + 1] = branch.children;
		return { call, branch };
	});

	for (const { call, branch } of branches)
		if (call.hidden > 0) branch.children.push(hiddenCalls(call, props));
	return top;
}

/** It fits itself to its parent, which must scroll. */
export function CallTree(props: Props): JSX.Element {
	const { profile, step, onShowFrom } = props;
	const { outerFrom, calls } = profile;
	const root = useRef<HTMLDivElement>(null);

	// Most steps leave the tree's size as it is, and need not measure it.
	const shape = calls.map((it) => `${it.title}${it.result}${it.hidden}`).join();
	useLayoutEffect(() => {
		if (root.current) return keepFitted(root.current);
	}, [shape]);

	useLayoutEffect(() => {
		const tree = root.current;
		// A moment outside this part of the tree has no call in it.
		const present =
			tree?.querySelector("[aria-current]") ?? tree?.querySelector("li > *");
		if (tree?.parentElement && present)
			bringIntoView(present, tree.parentElement);
	}, [step, shape]);

	return (
		<div class="call-tree" ref={root}>
			{outerFrom !== null && (
				<button
					type="button"
					class="node more"
					onClick={() => onShowFrom(outerFrom)}
				>
					↑ The calls around these
				</button>
			)}
			<Branches of={rootOf(props)} />
		</div>
	);
}
