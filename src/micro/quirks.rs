//! The three faults of the official tools, which can be repeated one by one.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quirk {
    /// M1
    LostCarry,
    /// M2
    ShiftSetsZ,
    /// M3
    AddressJudgedByBuses,
}

impl Quirk {
    pub const ALL: [Self; 3] = [
        Self::LostCarry,
        Self::ShiftSetsZ,
        Self::AddressJudgedByBuses,
    ];

    /// What the official tools do.
    pub fn description(self) -> &'static str {
        match self {
            Self::LostCarry => "a sum of exactly 0x1FF loses its carry",
            Self::ShiftSetsZ => "ALU=11 and ALU=12 give Z=1 whenever bit 7 of their input is 1",
            Self::AddressJudgedByBuses => {
                "MARCk restarts a memory access by what the A and B buses hold, even with MARMux=0"
            }
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Quirks([bool; Quirk::ALL.len()]);

impl Quirks {
    pub const NONE: Self = Self([false; _]);
    pub const ALL: Self = Self([true; _]);

    pub fn all_if(is_wanted: bool) -> Self {
        Self([is_wanted; _])
    }

    pub fn has(self, quirk: Quirk) -> bool {
        self.0[quirk as usize]
    }

    pub fn toggled(mut self, quirk: Quirk) -> Self {
        self.0[quirk as usize] ^= true;
        self
    }
}
