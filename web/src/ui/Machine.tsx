// Registers, the next instruction, and the views of memory.
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Cell } from "../../generated/Cell";
import type { Next } from "../../generated/Next";
import type { Register } from "../../generated/Register";
import type { View } from "../../generated/View";
import { hex } from "../draw/numbers";
import { Picture } from "../draw/Picture";
import { inspect } from "./Inspect";
import { Memory } from "./Memory";
import { Pane, Tabs } from "./Panes";
import { Console, Watches } from "./Watches";

const VIEWS = ["Stack and heap", "Memory", "Watch", "Console"] as const;
const chosen = signal<(typeof VIEWS)[number]>("Stack and heap");

function RegisterBox({
	name,
	value,
	changed,
	flag: isFlag,
}: Register): JSX.Element {
	const said = isFlag ? String(value) : `0x${hex(value)}`;
	return (
		<button
			type="button"
			class={`register ${isFlag ? "flag" : ""} ${changed ? "changed" : ""}`}
			aria-label={`${name}: ${isFlag ? value : `${hex(value)}, ${value}`}${changed ? ", changed" : ""}`}
			onClick={({ currentTarget }) =>
				inspect(
					{ title: name, value: said, where: { to: "register", name } },
					currentTarget.getBoundingClientRect(),
				)
			}
		>
			<span class="quiet">{name}</span> <b>{isFlag ? value : hex(value)}</b>{" "}
			{!isFlag && <span>{value}</span>}
		</button>
	);
}

function Decoded({
	text,
	summary,
	opcodeBits,
	modeBits,
	specifierBits,
	mode,
	operand,
}: Next): JSX.Element {
	return (
		<dl class="next">
			<dt>Next</dt>
			<dd class="one-line" title={summary}>
				<b>{text}</b> <span class="prose quiet">{summary}</span>
			</dd>
			<dt>Bits</dt>
			<dd>
				{opcodeBits}
				<u title="The addressing mode">{modeBits}</u> {specifierBits}
			</dd>
			<dt>Operand</dt>
			<dd>
				<span class="prose quiet">{mode ? `${mode}: ` : "none"}</span>
				{operand}
			</dd>
		</dl>
	);
}

function pick({ name, value, address, size }: Cell, anchor: DOMRect): void {
	inspect(
		{
			title: `${name} at ${hex(address)}`.trim(),
			value,
			where: { to: "memory", address, size },
		},
		anchor,
	);
}

export function Machine({ view }: { view: View }): JSX.Element {
	const choose = (name: (typeof VIEWS)[number]) => {
		chosen.value = name;
	};
	return (
		<div class="column machine">
			<Pane
				title="Registers"
				class="registers"
				tools={<span class="quiet">Click a value to ask who wrote it</span>}
			>
				<div class="bank">
					{view.registers.map((register) => (
						<RegisterBox key={register.name} {...register} />
					))}
				</div>
				{view.next && <Decoded {...view.next} />}
			</Pane>
			<Pane
				title="Data"
				class="data"
				tools={
					<Tabs
						label="Data"
						names={VIEWS}
						chosen={chosen.value}
						onChoose={choose}
					/>
				}
			>
				{chosen.value === "Stack and heap" && (
					<Picture picture={view.picture} onPick={pick} />
				)}
				{chosen.value === "Memory" && <Memory view={view} />}
				{chosen.value === "Watch" && <Watches values={view.watches} />}
				{chosen.value === "Console" && <Console />}
			</Pane>
		</div>
	);
}
