//! The Pep/9 programs that are built into the binary.

pub struct Example {
    pub name: &'static str,
    pub summary: &'static str,
    pub text: &'static str,
}

pub const HANOI: Example = Example {
    name: "hanoi",
    summary: "the Towers of Hanoi, without recursion",
    text: include_str!("../asm/hanoi.pep"),
};

pub const OS: Example = Example {
    name: "os",
    summary: "an operating system to add your own traps to",
    text: include_str!("../asm/os.pep"),
};

pub const HELLO: Example = Example {
    name: "hello",
    summary: "a first program: a greeting and a loop",
    text: include_str!("../asm/hello.pep"),
};

pub const ALL: [Example; 3] = [HELLO, HANOI, OS];
