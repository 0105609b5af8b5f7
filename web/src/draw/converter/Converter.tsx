// Numbers, sums and instructions as bits. The core does every conversion.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { InstructionForm } from "../../../generated/InstructionForm";
import type { Notation } from "../../../generated/Notation";
import type { Operator } from "../../../generated/Operator";
import type { Size } from "../../../generated/Size";
import type { Sum } from "../../../generated/Sum";
import { type Ask, Forms, type Typed, useAnswer } from "./forms";

const NOTATIONS: Record<Notation, string> = {
	binary: "Binary",
	hex: "Hex",
	unsigned: "Unsigned",
	signed: "Signed",
	characters: "Characters",
};

const INSTRUCTION_FORMS: Record<InstructionForm, string> = {
	assembly: "Assembly",
	hex: "Hex",
	binary: "Binary",
};

function useNumber(ask: Ask, size: Size) {
	const [typed, onType] = useState<Typed<Notation>>({ form: "hex", text: "" });
	const { form: notation, text } = typed;
	const question = { ask: "number", text, notation, size } as const;
	const answered = useAnswer(ask, text === "" ? undefined : question);
	return { labels: NOTATIONS, typed, answered, onType };
}

function Choice<Value extends string>(props: {
	label: string;
	options: Record<Value, string>;
	value: Value;
	onChoose(value: Value): void;
}): JSX.Element {
	const { label, options, value, onChoose } = props;
	return (
		<select
			aria-label={label}
			value={value}
			onChange={({ currentTarget }) => onChoose(currentTarget.value as Value)}
		>
			{Object.entries<string>(options).map(([option, name]) => (
				<option key={option} value={option}>
					{name}
				</option>
			))}
		</select>
	);
}

function Columns(props: { sum: Sum; operator: Operator }): JSX.Element {
	const { carries, left, addend, result, flags } = props.sum;
	const isSubtraction = props.operator === "subtract";
	const rows = [
		["carries", isSubtraction ? "Carries, from 1" : "Carries", carries],
		["", "First", left],
		["addend", isSubtraction ? "+ NOT second" : "+ Second", addend],
		["", "Result", result.binary],
	];

	return (
		<section aria-label="Result">
			<table class="columns-of-bits">
				<tbody>
					{rows.map(([kind, name, bits]) => (
						<tr key={name} class={kind}>
							<th scope="row">{name}</th>
							<td>{bits}</td>
						</tr>
					))}
				</tbody>
			</table>
			<p>
				That is {result.hex} in hex, {result.unsigned} unsigned and{" "}
				{result.signed} signed.
			</p>
			<ul>
				{flags.map(({ name, isSet, meaning }) => (
					<li key={name}>
						<code>{`${name} = ${Number(isSet)}`}</code> {meaning}
					</li>
				))}
			</ul>
		</section>
	);
}

function Numbers({ ask }: { ask: Ask }): JSX.Element {
	const [size, setSize] = useState<Size>("byte");
	const [operator, setOperator] = useState<Operator>("add");
	const first = useNumber(ask, size);
	const second = useNumber(ask, size);

	const left = first.answered.answer?.value;
	const right = second.answered.answer?.value;
	const hasBoth = left !== undefined && right !== undefined;
	const { answer: sum } = useAnswer(
		ask,
		hasBoth ? { ask: "sum", left, operator, right, size } : undefined,
	);

	return (
		<section>
			<h3>Numbers</h3>
			<p class="choices">
				<Choice<Size>
					label="Size"
					options={{ byte: "Bytes, of 8 bits", word: "Words, of 16 bits" }}
					value={size}
					onChoose={setSize}
				/>
				<Choice<Operator>
					label="Operation"
					options={{ add: "First + second", subtract: "First − second" }}
					value={operator}
					onChoose={setOperator}
				/>
			</p>
			<div class="side-by-side">
				<Forms title="First" {...first} />
				<Forms title="Second" {...second} />
			</div>
			{sum && <Columns sum={sum} operator={operator} />}
		</section>
	);
}

function Instruction({ ask }: { ask: Ask }): JSX.Element {
	const [typed, onType] = useState<Typed<InstructionForm>>({
		form: "assembly",
		text: "",
	});
	const question = { ask: "instruction", ...typed } as const;
	const answered = useAnswer(ask, typed.text === "" ? undefined : question);

	return (
		<section>
			<Forms
				title="One instruction"
				labels={INSTRUCTION_FORMS}
				{...{ typed, answered, onType }}
			/>
			{answered.answer && (
				<table aria-label="Fields">
					<tbody>
						{answered.answer.fields.map(({ name, bits, meaning }) => (
							<tr key={name}>
								<th scope="row">{name}</th>
								<td class="notation">{bits}</td>
								<td>{meaning}</td>
							</tr>
						))}
					</tbody>
				</table>
			)}
		</section>
	);
}

export function Converter({ ask }: { ask: Ask }): JSX.Element {
	return (
		<div class="converter">
			<p class="quiet">Type in any field, and the others follow.</p>
			<Numbers ask={ask} />
			<Instruction ask={ask} />
		</div>
	);
}
