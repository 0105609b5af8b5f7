import type { Signal } from "@preact/signals";
import type { JSX } from "preact";

interface Props {
	/** How many a second. */
	rate: Signal<number>;

	label: string;
	mayBeOff?: boolean;
}

const RATES = [1, 3, 10, 40];

export function RateChoice({ rate, label, mayBeOff }: Props): JSX.Element {
	return (
		<select
			aria-label={label}
			value={rate.value}
			onChange={({ currentTarget }) => {
				rate.value = Number(currentTarget.value);
			}}
		>
			{mayBeOff && <option value="0">off</option>}
			{RATES.map((choice) => (
				<option key={choice} value={choice}>
					{choice} a second
				</option>
			))}
		</select>
	);
}
