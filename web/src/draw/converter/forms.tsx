// Several fields that show one thing. Typing in any of them fills in the others.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Question } from "../../../generated/Question";
import type { AnswerTo } from "../../core/host";

export type Ask = <Q extends Question>(
	question: Q,
) => Promise<AnswerTo<Q["ask"]>>;

export interface Typed<Form> {
	form: Form;
	text: string;
}

export interface Answered<T> {
	answer?: T;
	fault?: string;
}

/** The core's answer to the latest question. With no question there is none. */
export function useAnswer<Q extends Question>(
	ask: Ask,
	question: Q | undefined,
): Answered<AnswerTo<Q["ask"]>> {
	const [answered, setAnswered] = useState<Answered<unknown>>({});

	useEffect(() => {
		if (!question) return setAnswered({});

		let isLatest = true;
		ask(question).then(
			(answer) => isLatest && setAnswered({ answer }),
			(error: Error) => isLatest && setAnswered({ fault: error.message }),
		);
		return () => {
			isLatest = false;
		};
	}, [JSON.stringify(question)]);
	return answered as Answered<AnswerTo<Q["ask"]>>;
}

interface Props<Form extends string> {
	title: string;
	labels: Record<Form, string>;
	typed: Typed<Form>;
	answered: Answered<Record<Form, string>>;
	onType(typed: Typed<Form>): void;
}

export function Forms<Form extends string>(props: Props<Form>): JSX.Element {
	const { title, labels, typed, answered, onType } = props;
	const forms = Object.keys(labels) as Form[];

	return (
		<fieldset class="forms">
			<legend>{title}</legend>
			{forms.map((form) => (
				<label key={form}>
					<span>{labels[form]}</span>
					<input
						value={
							form === typed.form ? typed.text : (answered.answer?.[form] ?? "")
						}
						aria-invalid={form === typed.form && answered.fault !== undefined}
						spellcheck={false}
						autocomplete="off"
						autocapitalize="off"
						onInput={({ currentTarget }) =>
							onType({ form, text: currentTarget.value })
						}
					/>
				</label>
			))}
			<p role="status" class="fault">
				{answered.fault}
			</p>
		</fieldset>
	);
}
