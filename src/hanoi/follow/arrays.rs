//! The towers in the memory of a program that keeps them as `hanoi.pep` does:
//! in `rod1`, `rod2` and `rod3`, bottom disc first, with 0 in an empty place.

use super::{Breach, Evidence, IllegalMove, Start, Towers};
use crate::asm::Shape;
use crate::hanoi::{Puzzle, Rod};
use crate::image::Image;
use crate::inspect::Variable;
use crate::isa::Extent;
use crate::machine::State;

pub struct Arrays {
    discs: Variable,
    moves: Option<Variable>,
    rods: [Variable; 3],
}

/// The numbers in a variable: its one value, or its elements.
fn numbers(variable: &Variable, state: &State) -> impl Iterator<Item = u32> {
    let width = match variable.ty.shape {
        Shape::Scalar(cell) | Shape::Array(cell) => Some(cell.width),
        Shape::Struct(_) => None,
    };
    width.into_iter().flat_map(move |width| {
        let addresses = variable.extent().addresses();
        addresses
            .step_by(width.bytes().into())
            .map(move |address| u32::from(state.memory.value(address, width)))
    })
}

impl Arrays {
    pub fn of(image: &Image) -> Option<Self> {
        let program = image.program.as_ref()?;
        let global = |name: &str| {
            let definition = program.definition(name)?;
            let is_data = !definition.is_instruction() && definition.extent.len > 0;
            is_data.then(|| Variable::global(program, definition))
        };
        let array = |name: &str| global(name).filter(|it| matches!(it.ty.shape, Shape::Array(_)));

        Some(Self {
            discs: global("discs")?,
            moves: global("moves"),
            rods: [array("rod1")?, array("rod2")?, array("rod3")?],
        })
    }

    /// The bytes whose change can move a disc.
    pub fn extents(&self) -> Vec<Extent> {
        self.rods.iter().map(Variable::extent).collect()
    }

    /// Whether a disc lies on a smaller one.
    pub fn is_disordered(&self, state: &State) -> bool {
        // This is asked at each move, and the first test is much the cheaper.
        self.breach(state).is_some() && self.towers(state).is_some_and(|it| it.illegal.is_some())
    }

    /// Gives nothing unless the arrays account for every disc.
    pub(super) fn towers(&self, state: &State) -> Option<Towers> {
        let discs = self.discs(state);
        if !(1..=Puzzle::MOST_DISCS).contains(&discs) {
            return None;
        }

        let counted = self.moves.as_ref();
        let moves = counted.and_then(|it| numbers(it, state).next().map(u64::from));
        let mut rods = Rod::ALL.map(|rod| self.pile(rod, state).collect::<Vec<u32>>());
        if let Some(start) = being_piled(&rods, discs).filter(|_| moves.unwrap_or(0) == 0) {
            let whole = Towers::standing(&start.puzzle()?, discs);
            return Some(Towers { moves, ..whole });
        }

        // In the middle of a move, one disc is on no rod or on two.
        let places_of = |size: u32| rods.iter().flatten().filter(|&&it| it == size).count();
        let astray: Vec<u32> = (1..=discs).filter(|&size| places_of(size) != 1).collect();
        let lifted = match astray[..] {
            [] => None,
            [size] => Some(size),
            _ => return None,
        };
        for pile in &mut rods {
            pile.retain(|&size| Some(size) != lifted);
        }

        let breach = self.breach(state).filter(|_| lifted.is_none());
        let evidence = Evidence::Stored(state.steps.saturating_sub(1));
        Some(Towers {
            rods,
            lifted,
            discs,
            is_followed: true,
            moves,
            doubt: None,
            illegal: breach.map(|breach| IllegalMove { breach, evidence }),
        })
    }

    fn discs(&self, state: &State) -> u32 {
        numbers(&self.discs, state).next().unwrap_or(0)
    }

    fn pile(&self, rod: Rod, state: &State) -> impl Iterator<Item = u32> {
        let sizes = 1..=self.discs(state);
        numbers(&self.rods[rod.index()], state).take_while(move |size| sizes.contains(size))
    }

    fn breach(&self, state: &State) -> Option<Breach> {
        for rod in Rod::ALL {
            let mut onto = u32::MAX;
            for disc in self.pile(rod, state) {
                if disc > onto {
                    return Some(Breach::OntoSmaller { disc, onto, rod });
                }
                onto = disc;
            }
        }
        None
    }
}

/// The start that `rods` are on their way to, if the largest discs are on one rod and the others nowhere.
fn being_piled(rods: &[Vec<u32>; 3], discs: u32) -> Option<Start> {
    let mut used = Rod::ALL
        .into_iter()
        .filter(|rod| !rods[rod.index()].is_empty());
    let (Some(source), None) = (used.next(), used.next()) else {
        return None;
    };

    let pile = &rods[source.index()];
    let whole: Vec<u32> = (1..=discs).rev().collect();
    whole.starts_with(pile).then_some(Start { discs, source })
}
