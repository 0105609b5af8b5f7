//! The control signals and the clocks, and what one cycle gives them.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The width of the data bus, which gives the CPU one of two datapaths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Bus {
    #[default]
    OneByte,
    TwoByte,
}

impl Bus {
    pub fn of_width(bytes: i64) -> Option<Self> {
        match bytes {
            1 => Some(Self::OneByte),
            2 => Some(Self::TwoByte),
            _ => None,
        }
    }
}

impl fmt::Display for Bus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OneByte => "the one-byte bus",
            Self::TwoByte => "the two-byte bus",
        })
    }
}

/// What may stand before the semicolon, in the order that the data flows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Signal {
    MemRead,
    MemWrite,
    A,
    B,
    MarMux,
    EoMux,
    AMux,
    CsMux,
    Alu,
    AndZ,
    CMux,
    MdrMux,
    MdreMux,
    MdroMux,
    C,
}

impl Signal {
    pub const ALL: [Self; 15] = [
        Self::MemRead,
        Self::MemWrite,
        Self::A,
        Self::B,
        Self::MarMux,
        Self::EoMux,
        Self::AMux,
        Self::CsMux,
        Self::Alu,
        Self::AndZ,
        Self::CMux,
        Self::MdrMux,
        Self::MdreMux,
        Self::MdroMux,
        Self::C,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::MemRead => "MemRead",
            Self::MemWrite => "MemWrite",
            Self::A => "A",
            Self::B => "B",
            Self::MarMux => "MARMux",
            Self::EoMux => "EOMux",
            Self::AMux => "AMux",
            Self::CsMux => "CSMux",
            Self::Alu => "ALU",
            Self::AndZ => "AndZ",
            Self::CMux => "CMux",
            Self::MdrMux => "MDRMux",
            Self::MdreMux => "MDREMux",
            Self::MdroMux => "MDROMux",
            Self::C => "C",
        }
    }

    /// Its largest value, or nothing if it takes none.
    pub fn largest(self) -> Option<u8> {
        match self {
            Self::MemRead | Self::MemWrite => None,
            Self::A | Self::B | Self::C => Some(31),
            Self::Alu => Some(15),
            _ => Some(1),
        }
    }

    /// The bus that has it, if only one does.
    pub fn only_on(self) -> Option<Bus> {
        match self {
            Self::MdrMux => Some(Bus::OneByte),
            Self::MarMux | Self::EoMux | Self::MdreMux | Self::MdroMux => Some(Bus::TwoByte),
            _ => None,
        }
    }

    /// What its values choose.
    pub fn summary(self) -> &'static str {
        match self {
            Self::MemRead => "reads memory at MAR; the data is ready in the third cycle in a row",
            Self::MemWrite => {
                "writes memory at MAR; the data is stored in the third cycle in a row"
            }
            Self::A => "names the cell of the bank, 0 to 31, that goes on the A bus",
            Self::B => "names the cell of the bank, 0 to 31, that goes on the B bus",
            Self::MarMux => "gives MAR the data registers with 0, and the A and B buses with 1",
            Self::EoMux => "gives AMux the register MDRE with 0, and MDRO with 1",
            Self::AMux => "gives the ALU the data register with 0, and the A bus with 1",
            Self::CsMux => "takes the carry in from C with 0, and from S with 1",
            Self::Alu => "names the function of the ALU, 0 to 15",
            Self::AndZ => "gives Z the ALU's Z with 0, and that AND the present Z with 1",
            Self::CMux => "puts the flags NZVC on the C bus with 0, and the ALU's result with 1",
            Self::MdrMux => "gives MDR the byte from memory with 0, and the C bus with 1",
            Self::MdreMux => "gives MDRE the even byte from memory with 0, and the C bus with 1",
            Self::MdroMux => "gives MDRO the odd byte from memory with 0, and the C bus with 1",
            Self::C => "names the cell of the bank, 0 to 31, that LoadCk writes",
        }
    }
}

impl fmt::Display for Signal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// What may stand after the semicolon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Clock {
    N,
    Z,
    V,
    C,
    S,
    Mar,
    Load,
    Mdr,
    Mdre,
    Mdro,
}

impl Clock {
    pub const ALL: [Self; 10] = [
        Self::N,
        Self::Z,
        Self::V,
        Self::C,
        Self::S,
        Self::Mar,
        Self::Load,
        Self::Mdr,
        Self::Mdre,
        Self::Mdro,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::N => "NCk",
            Self::Z => "ZCk",
            Self::V => "VCk",
            Self::C => "CCk",
            Self::S => "SCk",
            Self::Mar => "MARCk",
            Self::Load => "LoadCk",
            Self::Mdr => "MDRCk",
            Self::Mdre => "MDRECk",
            Self::Mdro => "MDROCk",
        }
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::N => "latches the ALU's N",
            Self::Z => "latches into Z what AndZ chooses",
            Self::V => "latches the ALU's V",
            Self::C => "latches the ALU's carry into C",
            Self::S => "latches the ALU's carry into S, which programs cannot see",
            Self::Mar => "latches an address into MARA and MARB",
            Self::Load => "latches the C bus into the cell that C names",
            Self::Mdr => "latches into MDR what MDRMux chooses",
            Self::Mdre => "latches into MDRE what MDREMux chooses",
            Self::Mdro => "latches into MDRO what MDROMux chooses",
        }
    }

    /// The bus that has it, if only one does.
    pub fn only_on(self) -> Option<Bus> {
        match self {
            Self::Mdr => Some(Bus::OneByte),
            Self::Mdre | Self::Mdro => Some(Bus::TwoByte),
            _ => None,
        }
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A word of a cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name {
    Signal(Signal),
    Clock(Clock),
}

impl Name {
    pub fn all() -> impl Iterator<Item = Self> {
        let signals = Signal::ALL.into_iter().map(Self::Signal);
        signals.chain(Clock::ALL.map(Self::Clock))
    }

    pub fn find(word: &str) -> Option<Self> {
        Self::all().find(|name| name.text().eq_ignore_ascii_case(word))
    }

    pub fn text(self) -> &'static str {
        match self {
            Self::Signal(signal) => signal.name(),
            Self::Clock(clock) => clock.name(),
        }
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::Signal(signal) => signal.summary(),
            Self::Clock(clock) => clock.summary(),
        }
    }

    pub fn only_on(self) -> Option<Bus> {
        match self {
            Self::Signal(signal) => signal.only_on(),
            Self::Clock(clock) => clock.only_on(),
        }
    }
}

/// The signals and clocks of one cycle. `MemRead` and `MemWrite` are 1 when given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Control {
    values: [Option<u8>; Signal::ALL.len()],
    pulses: [bool; Clock::ALL.len()],
}

impl Control {
    pub fn get(&self, signal: Signal) -> Option<u8> {
        self.values[signal as usize]
    }

    pub fn set(&mut self, signal: Signal, value: Option<u8>) {
        self.values[signal as usize] = value;
    }

    pub fn gives(&self, signal: Signal) -> bool {
        self.get(signal).is_some()
    }

    pub fn pulses(&self, clock: Clock) -> bool {
        self.pulses[clock as usize]
    }

    pub fn set_pulse(&mut self, clock: Clock, pulses: bool) {
        self.pulses[clock as usize] = pulses;
    }

    pub fn has(&self, name: Name) -> bool {
        match name {
            Name::Signal(signal) => self.gives(signal),
            Name::Clock(clock) => self.pulses(clock),
        }
    }

    pub fn signals(&self) -> impl Iterator<Item = Signal> {
        Signal::ALL.into_iter().filter(|&it| self.gives(it))
    }

    pub fn clocks(&self) -> impl Iterator<Item = Clock> {
        Clock::ALL.into_iter().filter(|&it| self.pulses(it))
    }

    /// One signal as a source has it: `A=2`, or `MemRead`.
    pub fn spelling(&self, signal: Signal) -> String {
        match (self.get(signal), signal.largest()) {
            (Some(value), Some(_)) => format!("{signal}={value}"),
            _ => signal.to_string(),
        }
    }
}

/// The canonical text of the cycle.
impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let signals: Vec<String> = self.signals().map(|it| self.spelling(it)).collect();
        f.write_str(&signals.join(", "))?;

        let clocks: Vec<&str> = self.clocks().map(Clock::name).collect();
        if clocks.is_empty() {
            return Ok(());
        }
        write!(f, "; {}", clocks.join(", "))
    }
}
