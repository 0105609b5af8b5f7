// The downloads: the sheet, the feedback and the filled gradebook.
import type { JSX } from "preact";
import type { Product } from "../../../generated/Product";
import { stemOf } from "../../state/names";
import { Button } from "../../ui/parts/Button";
import { SCROLLABLE } from "../../ui/parts/prose";
import type { ClassFiles } from "../format";
import type { Grading } from "../grading";
import { Refused, storeIn } from "../link";
import { lacksMark } from "../view";
import { inDesksWords } from "../wording";
import { sentence, useDesk } from "./context";

type Download = (name: string, product: Product) => Promise<void>;

function GradebookForm(props: {
	grading: Grading;
	gradebook: NonNullable<ClassFiles["gradebook"]>;
	download: Download;
}): JSX.Element {
	const { grading, gradebook, download } = props;
	const { desk, classroom } = useDesk();
	const { column, keepsExisting } = classroom.settings.value;
	const isChosen = gradebook.titles.includes(column);

	async function fill({ link }: Grading = grading): Promise<void> {
		const file = storeIn(link, "gradebook", gradebook);
		const name = `${stemOf(gradebook.name)}-filled.csv`;
		try {
			await download(name, {
				is: "gradebook",
				file,
				column,
				keepExisting: keepsExisting,
			});
		} catch (error) {
			const refusal = error instanceof Refused ? error.refusal : undefined;
			if (!refusal?.scaleTo) throw error;

			const most = refusal.scaleTo;
			const scale = async () => {
				await classroom.change(classroom.comingFiles(), {
					outOf: String(most),
				});
				await fill(classroom.grading.value);
			};
			desk.ask({
				text: `${sentence(refusal.message)}.`,
				choices: [{ label: `Scale the scores to ${most}`, run: scale }],
			});
		}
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
					onClick={() => desk.attempt(fill)}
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

export function HandBack({ grading }: { grading: Grading }): JSX.Element {
	const { desk, classroom, view } = useDesk();
	const { gradebook } = classroom.files.value;
	const { ownColumns } = classroom.settings.value;
	const lacking = view.rows.value.filter(lacksMark).length;
	const report = Object.values(view.reports.value).filter(Boolean).join("\n");

	const download: Download = async (name, product) => {
		const output = await (classroom.grading.value ?? grading).write(product);
		desk.platform.download(name, output.bytes);
		const said = { [product.is]: inDesksWords(output.report) };
		view.reports.value = { ...view.reports.value, ...said };
	};
	const button = (label: string, name: string, product: Product) => (
		<Button
			class="framed"
			onClick={() => desk.attempt(() => download(name, product))}
		>
			{label}
		</Button>
	);

	return (
		<section aria-label="Download">
			<h2>
				Download{" "}
				{lacking > 0 && <span class="quiet">{lacking} without a score</span>}
			</h2>
			<p class="desk-row">
				{button("Sheet of marks", "marks.csv", { is: "sheet", ownColumns })}
				{button("Feedback", "feedback.zip", { is: "feedback" })}
			</p>
			{gradebook ? (
				<GradebookForm
					grading={grading}
					gradebook={gradebook}
					download={download}
				/>
			) : (
				<p class="quiet">
					Drop your exported gradebook here to have it filled.
				</p>
			)}
			{report && (
				<pre class="desk-report" role="status" {...SCROLLABLE}>
					{report}
				</pre>
			)}
		</section>
	);
}
