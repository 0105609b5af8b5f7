// How the scores are spread. A bar shows its students in the table.
import type { JSX } from "preact";
import type { StudentRow } from "../../../generated/StudentRow";
import type { Grading } from "../grading";
import { useDesk } from "./context";

const BARS = 10;

const tidy = (points: number): number => Number(points.toFixed(2));

export function Histogram({ grading }: { grading: Grading }): JSX.Element {
	const { view } = useDesk();
	const rows = view.rows.value;
	// Until somebody has all their marks, the tests are all that there is to show.
	const hasScores = rows.some(({ score }) => score !== null);
	const pointsOf = (row: StudentRow) => (hasScores ? row.score : row.tested);
	const most =
		(hasScores ? grading.rubric.maximum : grading.rubric.testable) || 1;

	const bars = Array.from({ length: BARS }, (_, bar) => {
		const from = tidy((most * bar) / BARS);
		const below =
			bar + 1 < BARS
				? tidy((most * (bar + 1)) / BARS)
				: Number.POSITIVE_INFINITY;
		const has = (row: StudentRow) =>
			(pointsOf(row) ?? -1) >= from && (pointsOf(row) ?? -1) < below;
		const title =
			bar + 1 < BARS ? `From ${from} to under ${below}` : `From ${from} up`;
		return { title, has, count: rows.filter(has).length };
	});
	const tallest = Math.max(1, ...bars.map(({ count }) => count));

	return (
		<section aria-label="Scores">
			<h2>{hasScores ? "Scores" : "Points from the tests"}</h2>
			<div class="desk-histogram">
				{bars.map((bar, at) => (
					<button
						key={at}
						type="button"
						title={bar.title}
						aria-label={`${bar.title}: ${bar.count}`}
						onClick={() => {
							view.selection.value = bar;
						}}
					>
						{bar.count || ""}
						<span style={{ height: `${(bar.count / tallest) * 44}px` }} />
					</button>
				))}
			</div>
			<p class="desk-axis quiet">
				<span>0</span>
				<span>{tidy(most / 2)}</span>
				<span>{most}</span>
			</p>
		</section>
	);
}
