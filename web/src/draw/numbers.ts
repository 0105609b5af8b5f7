export const hex = (value: number, digits = 4): string =>
	(value & 0xffff).toString(16).toUpperCase().padStart(digits, "0");

const IN_THOUSANDS = new Intl.NumberFormat("en-US");

export const grouped = (value: number): string => IN_THOUSANDS.format(value);

export const counted = (count: number, noun: string): string =>
	`${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
