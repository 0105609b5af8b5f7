import type { JSX } from "preact";

interface Props {
	/** The sizes on each rod, from the bottom up. */
	rods: number[][];
	discs: number;
	/** The rod whose top disc is lifted. */
	held?: number;
}

const [WIDTH, BASE, PITCH] = [360, 124, 120];

export function Rods({ rods, discs, held }: Props): JSX.Element {
	const thickness = Math.min(17, 100 / discs);
	const centre = (rod: number) => PITCH * (rod + 0.5);
	const placed = rods.flatMap((sizes, rod) =>
		sizes.map((size, level) => {
			const isHeld = rod === held && level === sizes.length - 1;
			return {
				size,
				x: centre(rod),
				y: isHeld ? 0 : BASE - (level + 1) * thickness,
			};
		}),
	);
	const described = rods
		.map((sizes, rod) => `Rod ${rod + 1}: ${sizes.join(" ") || "empty"}`)
		.join(". ");
	return (
		<svg
			class="rods"
			viewBox={`0 0 ${WIDTH} 144`}
			role="img"
			aria-label={described}
		>
			<rect
				class="stand"
				x="2"
				y={BASE}
				width={WIDTH - 4}
				height="3"
				rx="1.5"
			/>
			{[0, 1, 2].map((rod) => (
				<g key={rod}>
					<rect
						class="stand"
						x={centre(rod) - 2}
						y="20"
						width="4"
						height={BASE - 19}
						rx="2"
					/>
					<text x={centre(rod)} y="141">
						{rod + 1}
					</text>
				</g>
			))}
			{placed
				.sort((one, other) => one.size - other.size)
				.map(({ size, x, y }) => {
					const width = 18 + (92 * size) / discs;
					const style = {
						transform: `translate(${x}px, ${y}px)`,
						"--weight": `${45 + (55 * size) / discs}%`,
					};
					return (
						<rect
							key={size}
							class="disc"
							style={style}
							x={-width / 2}
							width={width}
							height={thickness - 1}
							rx="4"
						/>
					);
				})}
		</svg>
	);
}
