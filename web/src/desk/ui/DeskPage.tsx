// The desk's frame: its heading, what it has to say, and the screen that is on show.
import type { JSX } from "preact";
import { Button } from "../../ui/parts/Button";
import { Message } from "../../ui/parts/prose";
import { Debugger } from "../debugger";
import type { Debugging } from "../view";
import { ClassScreen } from "./ClassScreen";
import { useDesk } from "./context";
import { AddFiles, Welcome } from "./Files";
import { PairScreen } from "./PairScreen";
import { StudentScreen } from "./StudentScreen";

const NEW_CLASS = "";

function ClassChoice(): JSX.Element {
	const { desk, classroom } = useDesk();
	const others = desk.shelf.ids().filter((id) => id !== classroom.id);
	const { title } = classroom.settings.value;

	function choose(select: HTMLSelectElement): void {
		const id = select.value === NEW_CLASS ? undefined : select.value;
		// If it cannot be opened, the list must still show the class that is.
		select.value = classroom.id;
		desk.attempt(() => desk.open(id));
	}

	return (
		<select
			class="desk-class"
			aria-label="Class"
			value={classroom.id}
			onChange={({ currentTarget }) => choose(currentTarget)}
		>
			<option value={classroom.id}>{title || "A new class"}</option>
			{others.map((id) => (
				<option key={id} value={id}>
					{desk.shelf.title(id)}
				</option>
			))}
			{title !== "" && <option value={NEW_CLASS}>A new class</option>}
		</select>
	);
}

function Heading({ onLeave }: { onLeave(): void }): JSX.Element {
	const { classroom, view } = useDesk();
	return (
		<header class="masthead">
			<h1>Pep/9 desk</h1>
			<ClassChoice />
			<AddFiles />
			<label class="desk-far">
				<input
					type="checkbox"
					checked={view.hidesNames.value}
					onChange={({ currentTarget }) =>
						classroom.set({ hidesNames: currentTarget.checked })
					}
				/>
				Hide names
			</label>
			<Button onClick={onLeave}>Back to the editor</Button>
		</header>
	);
}

function GradingBar(): JSX.Element | null {
	const { classroom } = useDesk();
	const progress = classroom.progress.value;
	if (!progress) return null;

	const { done, total } = progress;
	return (
		<div class="desk-strip">
			<progress aria-label="Grading" max={total || 1} value={done} />
			<span class="message">
				{total === 0 ? "Reading the class" : `Graded ${done} of ${total}`}
			</span>
			<Button class="framed" onClick={() => classroom.stopGrading()}>
				Stop
			</Button>
		</div>
	);
}

function Messages(): JSX.Element {
	const { desk, classroom } = useDesk();
	const trouble = classroom.marks.trouble.value;
	return (
		<aside aria-label="Messages">
			{trouble && (
				<div class="desk-strip failed" role="alert">
					<Message text={trouble} />
					<Button class="framed" onClick={() => classroom.marks.save()}>
						Try again
					</Button>
				</div>
			)}
			{desk.notices.all.value.map(({ topic, text, isError }) => (
				<div
					key={topic}
					class={isError ? "desk-strip failed" : "desk-strip passing"}
					role={isError ? "alert" : "status"}
				>
					<Message text={text} />
					<Button
						aria-label="Dismiss"
						onClick={() => desk.notices.dismiss(topic)}
					>
						×
					</Button>
				</div>
			))}

			{desk.questions.value.map((question) => (
				<div key={question} class="desk-strip" role="alert">
					<span class="message">{question.text}</span>
					{question.choices.map((choice) => (
						<Button
							key={choice.label}
							class="framed"
							onClick={() => desk.answer(question, choice)}
						>
							{choice.label}
						</Button>
					))}
					<Button onClick={() => desk.answer(question)}>Cancel</Button>
				</div>
			))}
			<GradingBar />
		</aside>
	);
}

function Shown(): JSX.Element {
	const { classroom, view } = useDesk();
	const grading = classroom.grading.value;
	const screen = view.screen.value;
	if (!grading) return <Welcome />;

	// Another zip may have taken the student or the pair away.
	const row =
		screen.is === "student" &&
		view.rows.value.find(({ id }) => id === screen.id);
	if (row) return <StudentScreen key={row.id} grading={grading} row={row} />;
	const pair = screen.is === "pair" && grading.alike.value?.pairs[screen.place];
	if (pair)
		return <PairScreen grading={grading} pair={pair} place={screen.place} />;
	return <ClassScreen grading={grading} />;
}

function DebuggerScreen({
	id,
	debugging,
}: {
	id: string;
	debugging: Debugging;
}): JSX.Element {
	const { desk, view } = useDesk();
	return (
		<>
			<nav class="desk-strip" aria-label="Desk">
				<Button class="primary" onClick={() => view.showStudent(id)}>
					Back to marking
				</Button>
				<span class="message">
					{debugging.title}. Nothing that you change here is kept or graded.
				</span>
			</nav>
			<Debugger platform={desk.platform} debugging={debugging} />
		</>
	);
}

export function DeskPage({ onLeave }: { onLeave(): void }): JSX.Element {
	const screen = useDesk().view.screen.value;
	if (screen.is === "student" && screen.debugging)
		return <DebuggerScreen id={screen.id} debugging={screen.debugging} />;

	return (
		<>
			<Heading onLeave={onLeave} />
			<Messages />
			<Shown />
		</>
	);
}
