// The editor, with what is wrong beneath it.
import type { EditorView } from "@codemirror/view";
import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Place } from "../../generated/Place";
import { counted } from "../draw/numbers";
import { applyFix, reveal, severityOf } from "../editor/assist";
import { disassembly, source, stepped } from "../editor/editor";
import { offsetOf } from "../editor/positions";
import { fileNamed, openFile, show } from "../state/files";
import { isObjectCode } from "../state/format";
import { problems } from "../state/language";
import { goBack } from "../state/motions";
import { reasonOf } from "../state/notices";
import { isStale, view } from "../state/run";
import { LessonLink } from "./Help";
import { Divider, Pane } from "./Panes";
import { prose } from "./prose";

const trouble = computed(() => (isStale.value ? null : view.value?.trouble));
const isHex = computed(() => isObjectCode(openFile.value.name));

function Mounted({
	editor,
	title,
}: {
	editor: EditorView;
	title?: string;
}): JSX.Element {
	const home = useRef<HTMLDivElement>(null);
	useLayoutEffect(() => home.current?.append(editor.dom), [editor]);
	return <div class="editor" data-title={title} ref={home} />;
}

function goTo({ file, line }: Place): void {
	if (fileNamed(file)) show(file);
	reveal(
		stepped(),
		offsetOf(stepped().state.doc, { line: line - 1, character: 0 }),
	);
}

function Trouble(): JSX.Element | null {
	if (!trouble.value) return null;
	const { kind, message, advice, places } = trouble.value;
	return (
		<div class="trouble-card" role="alert">
			<strong>{prose(message)}</strong>
			{places.map(([place, remark]) => (
				<p key={place.line + remark}>
					<button type="button" class="link" onClick={() => goTo(place)}>
						Line {place.line}
					</button>
					{prose(`: ${remark || "here"}`)}
				</p>
			))}
			{advice.map((text) => (
				<p key={text}>{prose(reasonOf(text))}</p>
			))}
			<p class="afterwards">
				<LessonLink kind={kind} />
				{view.value?.status !== "ended" && (
					<button type="button" class="link" onClick={() => goBack("stepBack")}>
						See the machine before this line ran
					</button>
				)}
			</p>
		</div>
	);
}

function Problems(): JSX.Element | null {
	const found = problems.value;
	if (!found?.problems.length) return null;
	return (
		<>
			<Divider name="problems" axis="y" sizes="next" />
			<Pane title={counted(found.problems.length, "problem")} class="problems">
				<ul aria-label="Problems">
					{found.problems.map(({ diagnostic, fixes }) => {
						const [message = "", ...help] = String(diagnostic.message).split(
							"\n",
						);
						const { start } = diagnostic.range;
						return (
							<li key={`${start.line} ${start.character} ${message}`}>
								<span class={`severity ${severityOf(diagnostic)}`}>
									{severityOf(diagnostic)}
								</span>
								<button
									type="button"
									class="link"
									onClick={() =>
										reveal(source, offsetOf(source.state.doc, start))
									}
								>
									Line {start.line + 1}
								</button>
								<div>
									<p>{prose(message)}</p>
									<span class="quiet">{prose(help.join("; "))}</span>{" "}
									<LessonLink kind={String(diagnostic.code)} />
								</div>
								<div class="fixes">
									{fixes.map((fix) => (
										<button
											key={fix.title}
											type="button"
											class="framed"
											onClick={() => applyFix(source, found.text, fix)}
										>
											{prose(fix.title)}
										</button>
									))}
								</div>
							</li>
						);
					})}
				</ul>
			</Pane>
		</>
	);
}

export function Source(): JSX.Element {
	return (
		<div class="column source">
			<div class="editors">
				<Mounted
					editor={source}
					title={isHex.value ? "Object code" : undefined}
				/>
				{isHex.value && <Mounted editor={disassembly} title="Disassembly" />}
			</div>
			<Trouble />
			<Problems />
		</div>
	);
}
