// The three rods and their discs.
import type { JSX } from "preact";

interface Props {
	/** The sizes on each rod, from the bottom up. */
	rods: number[][];
	discs: number;
	/** In the game, the rod whose top disc is lifted. */
	held?: number;
	/** In a run, the disc that is between two rods. */
	lifted?: number | null;
}

interface Placed {
	size: number;
	x: number;
	y: number;
}

const WIDTH = 360;
const HEIGHT = 144;
/** Where the rods start and end, from the top. */
const TIP = 20;
const BASE = 124;

const centreOf = (rod: number): number => (WIDTH / 3) * (rod + 0.5);

function Rod({ rod }: { rod: number }): JSX.Element {
	const x = centreOf(rod);
	const height = BASE - TIP + 1;
	return (
		<g>
			<rect class="stand" x={x - 2} y={TIP} width="4" height={height} rx="2" />
			<text x={x} y={HEIGHT - 3}>
				{rod + 1}
			</text>
		</g>
	);
}

function describe({ rods, lifted }: Props): string {
	const piles = rods.map(
		(sizes, rod) => `Rod ${rod + 1}: ${sizes.join(" ") || "empty"}`,
	);
	return [...piles, ...(lifted ? [`In the air: ${lifted}`] : [])].join(". ");
}

export function Rods(props: Props): JSX.Element {
	const { rods, discs, held, lifted } = props;
	const thickness = Math.min(17, 100 / discs);

	const placed: Placed[] = rods.flatMap((sizes, rod) =>
		sizes.map((size, level) => {
			const isHeld = rod === held && level === sizes.length - 1;
			const y = isHeld ? 0 : BASE - (level + 1) * thickness;
			return { size, x: centreOf(rod), y };
		}),
	);
	if (lifted) placed.push({ size: lifted, x: WIDTH / 2, y: 0 });
	// A disc slides only if its element keeps its place among the others.
	placed.sort((one, other) => one.size - other.size);

	const disc = ({ size, x, y }: Placed) => {
		const width = 18 + (92 * size) / discs;
		const style = {
			transform: `translate(${x}px, ${y}px)`,
			"--weight": `${45 + (55 * size) / discs}%`,
		};
		const box = { x: -width / 2, width, height: thickness - 1 };
		return <rect key={size} class="disc" style={style} rx="4" {...box} />;
	};

	return (
		<svg
			class="rods"
			viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
			role="img"
			aria-label={describe(props)}
		>
			<rect
				class="stand"
				x="2"
				y={BASE}
				width={WIDTH - 4}
				height="3"
				rx="1.5"
			/>
			{rods.map((_, rod) => (
				<Rod key={rod} rod={rod} />
			))}
			{placed.map(disc)}
		</svg>
	);
}
