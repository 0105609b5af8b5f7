//! Makes up a plan.

use super::Dice;
use super::plan::*;

/// These keep a program to a few hundred lines, and its run to some thousands of steps.
const MOST_ROUTINES: u16 = 3;
const MOST_NESTING: u16 = 2;
const DEEPEST_RECURSION: u16 = 3;

const TYPES: [Type; 7] = [
    Type::Word,
    Type::Word,
    Type::Word,
    Type::Character,
    Type::Words,
    Type::Characters,
    Type::Record,
];

impl Plan {
    pub fn invent(dice: &mut Dice) -> Self {
        let mut inventor = Inventor {
            dice,
            names: 0,
            routines: Vec::new(),
            visible: Vec::new(),
            locals: Vec::new(),
            counters: Vec::new(),
        };

        let globals = inventor.variables("g");
        for _ in 0..=inventor.dice.below(MOST_ROUTINES) {
            let routine = inventor.routine(&globals);
            inventor.routines.push(routine);
        }
        let main = inventor.main(&globals);

        let mut routines = inventor.routines;
        routines.push(main);
        Self { globals, routines }
    }
}

struct Inventor<'d> {
    dice: &'d mut Dice,
    /// How many have been given out.
    names: usize,
    routines: Vec<Routine>,
    /// The rest are of the routine in hand. These are the variables that it may change.
    visible: Vec<Variable>,
    locals: Vec<Variable>,
    /// Of the loops that are open.
    counters: Vec<Variable>,
}

impl Inventor<'_> {
    fn variable(&mut self, prefix: &str, ty: Type, is_pointer: bool) -> Variable {
        self.names += 1;
        let name = format!("{prefix}{}", self.names);
        Variable {
            name,
            ty,
            is_pointer,
        }
    }

    /// The first is always a plain word.
    fn variables(&mut self, prefix: &str) -> Vec<Variable> {
        let mut variables = vec![self.variable(prefix, Type::Word, false)];
        for _ in 0..self.dice.below(4) {
            let ty = self.dice.pick(&TYPES);
            let is_in_heap = self.dice.one_in(6);
            variables.push(self.variable(prefix, ty, is_in_heap));
        }
        variables
    }

    fn routine(&mut self, globals: &[Variable]) -> Routine {
        self.locals = self.variables("v");
        self.visible = [globals, &self.locals].concat();
        let mut body = self.first_values(&self.locals.clone());

        let is_recursive = self.dice.one_in(4);
        let mut parameters = Vec::new();
        if is_recursive {
            parameters.push(self.variable("p", Type::Word, false));
        }
        for _ in 0..self.dice.below(3) {
            let parameter = self.parameter(globals);
            body.push(Statement::Output(self.part_of(&parameter)));
            self.visible.push(parameter.clone());
            parameters.push(parameter);
        }

        body.extend(self.block(MOST_NESTING));
        let result = if self.dice.one_in(3) {
            None
        } else {
            Some(self.expression(1))
        };
        if is_recursive {
            body.push(self.recursion(&parameters, result.is_some()));
        }

        Routine {
            name: format!("sub{}", self.routines.len()),
            parameters,
            locals: self.locals.clone(),
            body,
            result,
            is_recursive,
        }
    }

    /// One by reference has the type of some global, so that every caller has something to pass.
    fn parameter(&mut self, globals: &[Variable]) -> Variable {
        if self.dice.one_in(2) {
            let ty = self.dice.pick(globals).ty;
            return self.variable("p", ty, true);
        }
        let ty = self.dice.pick(&[Type::Word, Type::Word, Type::Character]);
        self.variable("p", ty, false)
    }

    /// `if (turns > 0) itself(turns - 1, ...)`
    fn recursion(&mut self, parameters: &[Variable], has_result: bool) -> Statement {
        let turns = Expression::Read(Place::whole(&parameters[0]));
        let fewer = Expression::Binary("SUBA", turns.clone().into(), Expression::Number(1).into());

        let mut arguments = self.arguments(parameters);
        arguments[0] = Argument::Value(fewer);
        let call = Statement::Call {
            routine: self.routines.len(),
            arguments,
            result: has_result.then(|| self.place(Type::Word)),
        };

        Statement::If {
            test: Test {
                left: turns,
                right: Expression::Number(0),
                ty: Type::Word,
                relation: GREATER,
            },
            then: vec![call],
            otherwise: Vec::new(),
        }
    }

    fn main(&mut self, globals: &[Variable]) -> Routine {
        self.locals = self.variables("v");
        self.visible = [globals, &self.locals].concat();

        let mut body = self.first_values(&self.visible.clone());
        for routine in 0..self.routines.len() {
            body.push(self.call(routine));
        }
        body.extend(self.block(MOST_NESTING));
        for variable in self.visible.clone() {
            body.push(Statement::Output(self.part_of(&variable)));
        }

        Routine {
            name: "main".into(),
            parameters: Vec::new(),
            locals: self.locals.clone(),
            body,
            result: None,
            is_recursive: false,
        }
    }

    fn first_values(&mut self, variables: &[Variable]) -> Vec<Statement> {
        let mut statements = Vec::new();
        for variable in variables {
            if variable.is_pointer {
                statements.push(Statement::Allocate(variable.clone()));
            }

            if let Some(element) = variable.ty.element() {
                statements.push(Statement::Fill(variable.clone(), self.constant(element)));
            } else if variable.ty == Type::Record {
                for field in FIELDS {
                    let place = Place {
                        variable: variable.clone(),
                        part: Part::Field(field),
                    };
                    statements.push(self.first_value(place));
                }
            } else {
                statements.push(self.first_value(Place::whole(variable)));
            }
        }
        statements
    }

    fn first_value(&mut self, place: Place) -> Statement {
        if self.dice.one_in(2) {
            return Statement::Input(place);
        }
        let constant = self.constant(place.ty());
        Statement::Assign(place, constant)
    }

    fn block(&mut self, nesting: u16) -> Vec<Statement> {
        let len = 1 + self.dice.below(1 + 2 * nesting);
        (0..len).map(|_| self.statement(nesting)).collect()
    }

    fn statement(&mut self, nesting: u16) -> Statement {
        if nesting > 0 && self.dice.one_in(2) {
            return self.compound(nesting - 1);
        }

        let variable = self.dice.pick(&self.visible);
        let place = self.part_of(&variable);
        let may_call = !self.routines.is_empty() && self.counters.is_empty();
        match self.dice.below(7) {
            0 => Statement::Say(self.dice.pick(&["Total: ", "and so on\\n", "?"])),
            1 => Statement::Output(place),
            2 if variable.ty.element().is_some() => Statement::Show(variable),
            3 if may_call => {
                let routine = self.dice.below(self.routines.len() as u16);
                self.call(routine.into())
            }
            _ if place.ty() == Type::Word => Statement::Assign(place, self.expression(2)),
            _ => Statement::Assign(place, self.operand(Type::Character)),
        }
    }

    fn compound(&mut self, nesting: u16) -> Statement {
        match self.dice.below(5) {
            0 | 1 => Statement::If {
                test: self.test(),
                then: self.block(nesting),
                otherwise: if self.dice.one_in(2) {
                    self.block(nesting)
                } else {
                    Vec::new()
                },
            },
            2 | 3 => {
                let counter = self.variable("i", Type::Word, false);
                self.locals.push(counter.clone());

                self.counters.push(counter.clone());
                let body = self.block(nesting);
                self.counters.pop();
                Statement::For { counter, body }
            }
            _ => Statement::Switch {
                index: self.varying_index(),
                cases: (0..LENGTH).map(|_| self.block(0)).collect(),
            },
        }
    }

    fn call(&mut self, routine: usize) -> Statement {
        let callee = self.routines[routine].clone();
        let mut arguments = self.arguments(&callee.parameters);
        if callee.is_recursive {
            arguments[0] = Argument::Value(Expression::Number(self.dice.below(DEEPEST_RECURSION)));
        }

        let result = callee.result.map(|_| self.place(Type::Word));
        Statement::Call {
            routine,
            arguments,
            result,
        }
    }

    fn arguments(&mut self, parameters: &[Variable]) -> Vec<Argument> {
        let mut arguments = Vec::new();
        for parameter in parameters {
            arguments.push(if parameter.is_pointer {
                let fitting = self.visible_where(|variable| variable.ty == parameter.ty);
                Argument::Address(self.dice.pick(&fitting))
            } else {
                Argument::Value(self.operand(parameter.ty))
            });
        }
        arguments
    }

    fn test(&mut self) -> Test {
        let variable = self.dice.pick(&self.visible);
        let place = self.part_of(&variable);
        let ty = place.ty();
        Test {
            left: Expression::Read(place),
            right: self.operand(ty),
            ty,
            relation: self.dice.pick(&[LESS, GREATER, EQUAL]),
        }
    }

    /// A word.
    fn expression(&mut self, nesting: u16) -> Expression {
        if nesting == 0 || self.dice.one_in(4) {
            return self.operand(Type::Word);
        }
        if self.dice.one_in(6) {
            let variable = self.dice.pick(&self.visible);
            return Expression::Read(self.part_of(&variable));
        }

        let left = self.expression(nesting - 1).into();
        if self.dice.one_in(4) {
            return Expression::Unary(self.dice.pick(&["ASLA", "ASRA", "NEGA", "NOTA"]), left);
        }
        let mnemonic = self.dice.pick(&["ADDA", "ADDA", "SUBA", "ANDA", "ORA"]);
        Expression::Binary(mnemonic, left, self.expression(nesting - 1).into())
    }

    fn operand(&mut self, ty: Type) -> Expression {
        let has_place = self.visible.iter().any(|variable| holds(variable, ty));
        if has_place && !self.dice.one_in(3) {
            Expression::Read(self.place(ty))
        } else {
            self.constant(ty)
        }
    }

    fn constant(&mut self, ty: Type) -> Expression {
        match ty {
            Type::Character => Expression::Letter(self.dice.pick(&['a', 'Q', '*', ' ', '0'])),
            _ => Expression::Number(
                self.dice
                    .pick(&[0, 0, 1, 1, 2, 3, 7, 10, 48, 100, 255, 1000]),
            ),
        }
    }

    fn visible_where(&self, fits: impl Fn(&Variable) -> bool) -> Vec<Variable> {
        self.visible
            .iter()
            .filter(|variable| fits(variable))
            .cloned()
            .collect()
    }

    fn place(&mut self, ty: Type) -> Place {
        let fitting = self.visible_where(|variable| holds(variable, ty));
        loop {
            let variable = self.dice.pick(&fitting);
            let place = self.part_of(&variable);
            if place.ty() == ty {
                return place;
            }
        }
    }

    fn part_of(&mut self, variable: &Variable) -> Place {
        let part = match variable.ty {
            Type::Word | Type::Character => Part::Whole,
            Type::Record => Part::Field(self.dice.pick(&FIELDS)),
            _ if self.dice.one_in(3) => Part::Element(Index::Fixed(self.dice.below(LENGTH))),
            _ => Part::Element(self.varying_index()),
        };
        Place {
            variable: variable.clone(),
            part,
        }
    }

    fn varying_index(&mut self) -> Index {
        if !self.counters.is_empty() {
            return Index::Counter(self.dice.pick(&self.counters));
        }
        let words = self.visible_where(|variable| variable.ty == Type::Word);
        Index::Masked(self.dice.pick(&words))
    }
}

/// Whether some part of a variable is a word, or a character.
fn holds(variable: &Variable, ty: Type) -> bool {
    variable.ty == ty || variable.ty.element() == Some(ty) || variable.ty == Type::Record
}
