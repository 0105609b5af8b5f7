//! What a generated program does, apart from how it is written.
//!
//! A plan is correct by its making: every variable is set before anything else happens, every index
//! lies within its array, and every loop and recursion ends.

pub struct Plan {
    pub globals: Vec<Variable>,
    /// Each calls only itself and those before it. The last is the main program.
    pub routines: Vec<Routine>,
}

/// Every array has this many elements. It is a power of 2, so a mask makes any word an index.
pub const LENGTH: u16 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Word,
    Character,
    Words,
    Characters,
    /// A struct of [`FIELDS`].
    Record,
}

impl Type {
    pub fn size(self) -> u16 {
        match self {
            Self::Word => 2,
            Self::Character => 1,
            Self::Words => 2 * LENGTH,
            Self::Characters => LENGTH,
            Self::Record => FIELDS.iter().map(|field| field.ty.size()).sum(),
        }
    }

    /// For an array.
    pub fn element(self) -> Option<Self> {
        match self {
            Self::Words => Some(Self::Word),
            Self::Characters => Some(Self::Character),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    pub offset: u16,
    pub ty: Type,
}

/// The character in the middle puts a word at an odd offset.
pub const FIELDS: [Field; 3] = [
    Field {
        name: "count",
        offset: 0,
        ty: Type::Word,
    },
    Field {
        name: "mark",
        offset: 2,
        ty: Type::Character,
    },
    Field {
        name: "weight",
        offset: 3,
        ty: Type::Word,
    },
];

#[derive(Clone)]
pub struct Variable {
    /// No two in a plan have the same.
    pub name: String,
    pub ty: Type,
    /// It holds the address of a `ty`: a parameter by reference, or a pointer into the heap.
    pub is_pointer: bool,
}

impl Variable {
    pub fn size(&self) -> u16 {
        if self.is_pointer { 2 } else { self.ty.size() }
    }
}

#[derive(Clone)]
pub struct Routine {
    pub name: String,
    pub parameters: Vec<Variable>,
    pub locals: Vec<Variable>,
    pub body: Vec<Statement>,
    pub result: Option<Expression>,
    /// Its first parameter is then how many more times it may call itself.
    pub is_recursive: bool,
}

/// One word or character.
#[derive(Clone)]
pub struct Place {
    pub variable: Variable,
    pub part: Part,
}

#[derive(Clone)]
pub enum Part {
    Whole,
    Element(Index),
    Field(Field),
}

impl Place {
    pub fn whole(variable: &Variable) -> Self {
        Self {
            variable: variable.clone(),
            part: Part::Whole,
        }
    }

    pub fn ty(&self) -> Type {
        match self.part {
            Part::Field(field) => field.ty,
            _ => self.variable.ty.element().unwrap_or(self.variable.ty),
        }
    }
}

/// A number below [`LENGTH`].
#[derive(Clone)]
pub enum Index {
    Fixed(u16),
    Counter(Variable),
    Masked(Variable),
}

#[derive(Clone)]
pub enum Expression {
    Number(u16),
    Letter(char),
    Read(Place),
    /// The mnemonic of an instruction on A that has no operand.
    Unary(&'static str, Box<Expression>),
    /// The mnemonic of an instruction on A, and its two operands.
    Binary(&'static str, Box<Expression>, Box<Expression>),
}

#[derive(Clone)]
pub struct Test {
    pub left: Expression,
    /// A number, a letter or a place, as wide as `left`.
    pub right: Expression,
    pub ty: Type,
    pub relation: Relation,
}

/// The branch that is taken when a test holds, and the one that is taken when it fails.
#[derive(Clone, Copy)]
pub struct Relation {
    pub holds: &'static str,
    pub fails: &'static str,
}

pub const LESS: Relation = Relation {
    holds: "BRLT",
    fails: "BRGE",
};
pub const GREATER: Relation = Relation {
    holds: "BRGT",
    fails: "BRLE",
};
pub const EQUAL: Relation = Relation {
    holds: "BREQ",
    fails: "BRNE",
};

#[derive(Clone)]
pub enum Argument {
    Value(Expression),
    Address(Variable),
}

#[derive(Clone)]
pub enum Statement {
    Assign(Place, Expression),
    Input(Place),
    Output(Place),
    Say(&'static str),
    /// Points a pointer at new memory.
    Allocate(Variable),
    /// Gives every element of an array this number or letter.
    Fill(Variable, Expression),
    /// Prints every element of an array.
    Show(Variable),
    If {
        test: Test,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    /// The counter goes from 0 up to [`LENGTH`].
    For {
        counter: Variable,
        body: Vec<Statement>,
    },
    /// There are [`LENGTH`] cases.
    Switch {
        index: Index,
        cases: Vec<Vec<Statement>>,
    },
    Call {
        /// Its place in [`Plan::routines`].
        routine: usize,
        arguments: Vec<Argument>,
        result: Option<Place>,
    },
}
