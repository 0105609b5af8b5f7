// The mistake or the fault that the run has stopped at.
import type { JSX } from "preact";
import type { FileLine } from "../../../generated/FileLine";
import { reveal } from "../../editor/assist";
import { offsetOf } from "../../editor/positions";
import { reasonOf } from "../../state/wording";
import { LessonLink } from "../help/pages";
import { type Page, usePage } from "../page";
import { Button } from "../parts/Button";
import { prose } from "../parts/prose";

function goTo({ run, files, editor }: Page, place: FileLine): void {
	const file = run.fileOf(place.file);
	if (file) files.show(file);

	const view = editor.stepped();
	const position = { line: place.line - 1, character: 0 };
	reveal(view, offsetOf(view.state.doc, position));
}

function LineLink({ place }: { place: FileLine }): JSX.Element {
	const page = usePage();
	const isShown = place.file === page.files.shown.value.name;
	return (
		<Button class="link" onClick={() => goTo(page, place)}>
			Line {place.line}
			{!isShown && ` of ${place.file}`}
		</Button>
	);
}

export function Trouble(): JSX.Element | null {
	const view = usePage().run.freshView.value;
	if (!view?.trouble) return null;

	const { kind, message, advice, remarks } = view.trouble;
	return (
		<div class="trouble-card" role="alert">
			<strong>{prose(message)}</strong>
			{remarks.map(({ place, text }) => (
				<p key={place.line + text}>
					<LineLink place={place} />
					{prose(`: ${text || "here"}`)}
				</p>
			))}
			{advice.map((text) => (
				<p key={text}>{prose(reasonOf(text))}</p>
			))}

			<LessonLink kind={kind} />
		</div>
	);
}
