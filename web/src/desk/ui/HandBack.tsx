// The downloads: the sheet, the feedback and the filled gradebook.
import type { JSX } from "preact";
import { useCallback } from "preact/hooks";
import { stemOf } from "../../state/names";
import { Button } from "../../ui/parts/Button";
import { SCROLLABLE } from "../../ui/parts/prose";
import type { ClassFiles, DownloadKind } from "../format";
import type { Grading } from "../grading";
import { regrade } from "../intake";
import { Refused } from "../link";
import { lacksMark } from "../view";
import { sentence, useAnswer, useDesk } from "./context";

const IN_A_LIST = new Intl.ListFormat("en-GB");

function GradebookForm({
	gradebook,
}: {
	gradebook: NonNullable<ClassFiles["gradebook"]>;
}): JSX.Element {
	const { desk, classroom, view } = useDesk();
	const { column, keepsExisting, outOf } = classroom.settings.value;
	const isChosen = gradebook.titles.includes(column);

	async function fill(acceptOtherMaximum = false): Promise<void> {
		// Another may have been chosen while a question about this one stood open.
		classroom.set({ column });

		const name = `${stemOf(gradebook.name)}-filled.csv`;
		try {
			const bytes = await view.downloads.write(
				"gradebook",
				name,
				acceptOtherMaximum,
			);
			desk.platform.download(name, bytes);
		} catch (error) {
			const refusal = error instanceof Refused ? error.refusal : undefined;
			if (!refusal?.scaleTo) throw error;
			askAboutMaximum(refusal.message, refusal.scaleTo);
		}
	}

	function askAboutMaximum(message: string, most: number): void {
		const scale = async () => {
			await regrade(desk, classroom.comingFiles(), { outOf: String(most) });
			await fill();
		};
		const choices = [{ label: `Scale the scores to ${most}`, run: scale }];
		// As for the command, another maximum must have been asked for.
		if (outOf.trim() !== "")
			choices.push({ label: "Fill it anyway", run: () => fill(true) });
		desk.ask({ text: `${sentence(message)}.`, choices });
	}

	return (
		<>
			<p class="desk-row">
				<select
					aria-label="Column to fill"
					value={isChosen ? column : ""}
					onChange={({ currentTarget }) =>
						classroom.set({ column: currentTarget.value })
					}
				>
					<option value="">Column of {gradebook.name}</option>
					{gradebook.titles.map((title) => (
						<option key={title} value={title}>
							{title}
						</option>
					))}
				</select>
				<Button
					class="framed"
					disabled={!isChosen}
					onClick={() => desk.attempt(() => fill())}
				>
					Filled gradebook
				</Button>
			</p>
			<label>
				<input
					type="checkbox"
					checked={keepsExisting}
					onChange={({ currentTarget }) =>
						classroom.set({ keepsExisting: currentTarget.checked })
					}
				/>
				Keep the scores that it has
			</label>
		</>
	);
}

function Outdated({ grading }: { grading: Grading }): JSX.Element | null {
	const { classroom, view } = useDesk();
	const { settings, files } = classroom;
	// The rows change once the core has heard of a mark.
	const names = useAnswer(
		useCallback(
			() => view.downloads.findOutdated(grading),
			[view, grading, grading.rows.value, settings.value, files.value],
		),
	);
	if (!names?.length) return null;

	return (
		<p class="desk-outdated" role="status">
			Out of date since you downloaded {names.length === 1 ? "it" : "them"}:{" "}
			{IN_A_LIST.format(names)}.
		</p>
	);
}

function Report(): JSX.Element | null {
	const { view } = useDesk();
	const report = view.downloads.report.value;
	if (report === "") return null;
	if (view.hidesNames.value)
		return (
			<p class="quiet" role="status">
				There is a list to read before you hand this back. It has names, so
				untick Hide names.
			</p>
		);

	return (
		<pre class="desk-report wrapped" role="status" {...SCROLLABLE}>
			{report}
		</pre>
	);
}

export function HandBack({ grading }: { grading: Grading }): JSX.Element {
	const { desk, classroom, view } = useDesk();
	const { gradebook } = classroom.files.value;
	const lacking = view.rows.value.filter(lacksMark).length;

	function button(
		label: string,
		name: string,
		kind: DownloadKind,
	): JSX.Element {
		const download = async () =>
			desk.platform.download(name, await view.downloads.write(kind, name));
		return (
			<Button class="framed" onClick={() => desk.attempt(download)}>
				{label}
			</Button>
		);
	}

	return (
		<section aria-label="Download">
			<h2>
				Download{" "}
				{lacking > 0 && <span class="quiet">{lacking} without a score</span>}
			</h2>
			<p class="desk-row">
				{button("Sheet of marks", "marks.csv", "sheet")}
				{button("Feedback", "feedback.zip", "feedback")}
			</p>
			{gradebook ? (
				<GradebookForm gradebook={gradebook} />
			) : (
				<p class="quiet">
					Drop your exported gradebook here to have it filled.
				</p>
			)}
			<Outdated grading={grading} />
			<Report />
		</section>
	);
}
