//! The part of a hunt that one of several machines takes.

use std::str::FromStr;

use crate::error::{Error, Result, refuse};

/// Each machine goes through the steps of all.
const MOST_SHARES: usize = 1000;

/// Part I of N of a [hunt](crate::HuntOptions::share). Parse it from `I/N`, such as `2/3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    /// From 0.
    own: usize,
    count: usize,
}

impl FromStr for Share {
    type Err = Error;

    fn from_str(text: &str) -> Result<Share> {
        let number = |text: &str| text.trim().parse::<usize>().ok();
        match text.split_once('/').and_then(|(part, count)| number(part).zip(number(count))) {
            Some((part, count)) if (1..=count).contains(&part) && count <= MOST_SHARES => {
                Ok(Share { own: part - 1, count })
            }
            _ => refuse!(
                "a share is part I of N, where I counts from 1 and N is at most {MOST_SHARES}; write it like 2/3"
            ),
        }
    }
}

/// Gives each step to the share that has had the least work so far. Every machine deals alike.
pub struct Dealer {
    own: usize,
    seconds: Vec<f64>,
}

impl Dealer {
    pub fn new(share: Share) -> Dealer {
        Dealer { own: share.own, seconds: vec![0.0; share.count] }
    }

    fn next_share(&self) -> usize {
        let shares = 0..self.seconds.len();
        shares.min_by(|&a, &b| self.seconds[a].total_cmp(&self.seconds[b])).expect("there is at least one share")
    }

    pub fn is_own_turn(&self) -> bool {
        self.next_share() == self.own
    }

    pub fn deal(&mut self, seconds: f64) {
        let share = self.next_share();
        self.seconds[share] += seconds;
    }
}
