use std::fmt;

use super::Move;

/// A pile from which each player takes 1 to `take` tokens or spends a pass; whoever takes the last token loses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tokens {
    pub count: u64,
    pub take: u64,
    /// The passes of the player to move, then of the opponent.
    pub passes: [u64; 2],
}

impl Tokens {
    /// The most tokens that can be taken without losing at once.
    pub fn most_safe(&self) -> u64 {
        self.take.min(self.count - 1)
    }

    pub(super) fn is_fatal(&self, choice: &Move) -> bool {
        *choice == Move::Take(self.count) && self.count <= self.take
    }

    pub fn moves(&self) -> impl Iterator<Item = Move> + use<> {
        (1..=self.most_safe()).map(Move::Take).chain((self.passes[0] > 0).then_some(Move::Pass))
    }

    pub fn play(&self, choice: &Move) -> Option<Tokens> {
        let [own, other] = self.passes;
        match *choice {
            Move::Take(taken) if (1..=self.most_safe()).contains(&taken) => {
                Some(Tokens { count: self.count - taken, passes: [other, own], ..*self })
            }
            Move::Pass => Some(Tokens { passes: [other, own.checked_sub(1)?], ..*self }),
            _ => None,
        }
    }
}

impl fmt::Display for Tokens {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tokens:{},take={}", self.count, self.take)?;
        match self.passes {
            [0, 0] => Ok(()),
            [own, other] => write!(f, ",passes={own}/{other}"),
        }
    }
}
