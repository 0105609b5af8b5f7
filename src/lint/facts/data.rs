//! What an operand stands for, and how its symbol is used in the rest of the program.

use super::{Facts, Line};
use crate::asm::{Dot, Type};
use crate::flow::{Cells, Meaning, Object, Use};
use crate::isa::{Address, Extent, Mode};

/// A label's data, with the unlabelled lines that carry on from it.
#[derive(Clone, Copy)]
pub struct Global<'f> {
    /// Its first line that takes up memory.
    pub first: Line<'f>,
    pub label: Option<Line<'f>>,
    pub extent: Extent,
    /// How far an index may go. `None` for the start of a heap, which has no end.
    pub reach: Option<Extent>,
    /// How far a string that starts here may go.
    pub text: Extent,
    pub shape: Cells,
    /// By its trace tags.
    pub ty: Option<&'f Type>,
}

impl<'f> Global<'f> {
    fn new(facts: &'f Facts<'f>, object: &'f Object) -> Self {
        Self {
            first: facts.numbered(object.first),
            label: object.label.map(|index| facts.numbered(index)),
            extent: object.extent,
            reach: object.reach,
            text: object.text,
            shape: object.shape,
            ty: object.ty.as_ref(),
        }
    }

    pub fn size(self) -> u16 {
        self.extent.len
    }

    pub fn is_text(self) -> bool {
        self.first.is(Dot::Ascii)
    }

    /// Whether it cannot be the first of several labelled cells that form a table.
    pub fn stands_alone(self) -> bool {
        self.reach == Some(self.extent)
    }

    /// Whether its label is used in any of these ways.
    pub fn is_used(self, ways: &[Use]) -> bool {
        self.label.is_some_and(|label| label.is_label_used(ways))
    }

    /// Whether some instruction stores to it by its label.
    pub fn is_stored_to(self) -> bool {
        self.is_used(&[Use::ByteWritten, Use::WordWritten, Use::WrittenIndexed])
    }

    /// The data that starts where this ends.
    pub fn next(self) -> Option<Self> {
        self.first.facts.global_at(self.extent.end())
    }
}

impl Facts<'_> {
    pub fn globals(&self) -> impl Iterator<Item = Global<'_>> {
        let objects = self.flow.data.objects.iter();
        objects.map(|object| Global::new(self, object))
    }

    pub fn global_at(&self, address: Address) -> Option<Global<'_>> {
        Some(Global::new(self, self.flow.data.object_at(address)?))
    }

    /// The object code in `extent`, if all of it is inside the program.
    pub fn bytes_in(&self, extent: Extent) -> Option<&[u8]> {
        let start = extent.start.index();
        let bytes = &self.program.bytes;
        bytes.get(start..start + usize::from(extent.len))
    }
}

impl<'f> Line<'f> {
    pub fn meaning(self) -> Meaning {
        self.facts.flow.meanings[self.index]
    }

    /// The data whose label is its operand.
    pub fn global(self) -> Option<Global<'f>> {
        let Meaning::Global(number) = self.meaning() else {
            return None;
        };
        let object = self.facts.flow.data.objects.get(usize::from(number))?;
        Some(Global::new(self.facts, object))
    }

    /// The value of its operand, if that is a constant, or a labelled word or byte that never
    /// changes.
    pub fn fixed_operand(self) -> Option<u16> {
        if self.mode() != Mode::Direct {
            return self.immediate();
        }
        let global = self.global()?;
        if global.label?.may_change() {
            return None;
        }

        let operand = Extent::new(self.target(), self.width().bytes());
        let bytes = self.facts.bytes_in(operand)?.iter();
        Some(bytes.fold(0, |word, &byte| word << 8 | u16::from(byte)))
    }

    /// The type that a trace tag gives its operand as a local, a parameter or a field.
    pub fn offset_type(self) -> Option<&'f Type> {
        self.facts.program.tags.types.get(self.name()?)
    }

    /// The type that a trace tag gives its operand as a global.
    pub fn global_type(self) -> Option<&'f Type> {
        self.facts.program.tags.globals.get(self.name()?)
    }

    /// Whether its operand's symbol is used in any of these ways, anywhere in the program.
    pub fn is_used(self, ways: &[Use]) -> bool {
        self.definition().is_some_and(|it| it.is_label_used(ways))
    }

    /// The first line that uses its operand's symbol in this way.
    pub fn first_use(self, way: Use) -> Option<Self> {
        self.definition()?.first_use_of_label(way)
    }

    /// Whether the symbol that this line defines is used in any of these ways.
    pub fn is_label_used(self, ways: &[Use]) -> bool {
        self.facts.flow.usage.any(self.index, ways)
    }

    pub fn first_use_of_label(self, way: Use) -> Option<Self> {
        let index = self.facts.flow.usage.first(self.index, way)?;
        Some(self.facts.numbered(index))
    }

    /// Whether the data under this line's label may come to differ from the source.
    pub fn may_change(self) -> bool {
        self.facts.flow.usage.may_change(self.index)
    }
}
