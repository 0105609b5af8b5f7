export const hex = (value: number, digits = 4): string =>
	(value & 0xffff).toString(16).toUpperCase().padStart(digits, "0");

export const grouped = (value: number): string => value.toLocaleString("en-US");

export const counted = (count: number, noun: string): string =>
	`${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
