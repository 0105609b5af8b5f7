// How often each instruction and each addressing mode ran.
import type { JSX } from "preact";
import type { NamedCount } from "../../generated/NamedCount";
import type { RunProfile } from "../../generated/RunProfile";
import { counted, grouped } from "./numbers";

/** The rows come commonest first. */
function Counts(props: { title: string; rows: NamedCount[] }): JSX.Element {
	const { title, rows } = props;
	const total = rows.reduce((sum, { count }) => sum + count, 0);

	return (
		<table>
			<caption>{title}</caption>
			<tbody>
				{rows.map(({ name, count }) => (
					<tr key={name}>
						<th scope="row">{name}</th>
						<td>{grouped(count)}</td>
						<td>{((100 * count) / total).toFixed(1)}%</td>
						<td class="bar">
							<span
								style={{ width: `${(100 * count) / (rows[0]?.count ?? 1)}%` }}
							/>
						</td>
					</tr>
				))}
			</tbody>
		</table>
	);
}

export function Statistics({ profile }: { profile: RunProfile }): JSX.Element {
	const { steps, lines, mnemonics, modes } = profile;
	const unreached = lines.filter(({ count }) => count === 0).length;
	const reach =
		unreached === 0
			? "Every line has run."
			: `${counted(unreached, "line")} never ran.`;

	return (
		<div class="statistics">
			<p>
				{counted(steps, "instruction")} in the run so far. {reach}
			</p>
			<Counts title="By instruction" rows={mnemonics} />
			<Counts title="By addressing mode" rows={modes} />
		</div>
	);
}
