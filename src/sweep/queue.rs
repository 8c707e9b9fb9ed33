//! Which tiles of a round may start. A tile may as soon as those that it needs are done.

use crate::kernel::{Kernel, Tile};

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// It needs no unfinished tile before this place.
    Waiting {
        cleared: usize,
    },
    /// The same, and it does need the one at this place.
    Blocked {
        by: usize,
    },
    Running,
    Done,
}

/// A *place* is a tile's index in the round, whose tiles are in the schedule's order.
pub struct Queue<'a> {
    kernel: &'a dyn Kernel,
    tiles: Vec<&'a Tile>,
    states: Vec<State>,
    first_unfinished: usize,
    unstarted: usize,
    /// How many tiles are considered, from the first that has not started.
    look_ahead: usize,
}

impl<'a> Queue<'a> {
    pub fn new(kernel: &'a dyn Kernel, tiles: Vec<&'a Tile>, look_ahead: usize) -> Self {
        let states = vec![State::Waiting { cleared: 0 }; tiles.len()];
        Queue { kernel, unstarted: tiles.len(), tiles, states, first_unfinished: 0, look_ahead }
    }

    pub fn is_empty(&self) -> bool {
        self.unstarted == 0
    }

    /// Lets no further tile start.
    pub fn abandon(&mut self) {
        self.unstarted = 0;
    }

    /// The place of the first tile that may start, which is now taken to run.
    pub fn start(&mut self) -> Option<usize> {
        let place = *self.ready(1).first()?;
        self.states[place] = State::Running;
        self.unstarted -= 1;
        Some(place)
    }

    /// The places of the first tiles that may start, up to this many.
    pub fn ready(&mut self, most: usize) -> Vec<usize> {
        let mut ready = Vec::new();
        let mut unconsidered = self.look_ahead.min(self.unstarted);
        for place in self.first_unfinished..self.tiles.len() {
            let is_ready = match self.states[place] {
                _ if unconsidered == 0 || ready.len() == most => break,
                State::Running | State::Done => continue,
                State::Blocked { by } if self.states[by] != State::Done => false,
                State::Blocked { by: cleared } | State::Waiting { cleared } => self.clear(place, cleared),
            };
            ready.extend(is_ready.then_some(place));
            unconsidered -= 1;
        }
        ready
    }

    /// Goes on looking for an unfinished tile that this one needs, so that no pair is asked about twice. Returns
    /// whether there is none.
    fn clear(&mut self, place: usize, from: usize) -> bool {
        let tile = self.tiles[place];
        let earlier =
            (from.max(self.first_unfinished)..place).take_while(|&other| self.tiles[other].layer < tile.layer);
        let mut unfinished = earlier.filter(|&other| self.states[other] != State::Done);
        let blocker = unfinished.find(|&other| self.kernel.may_need(tile, self.tiles[other]));
        self.states[place] = blocker.map_or(State::Waiting { cleared: place }, |by| State::Blocked { by });
        blocker.is_none()
    }

    pub fn finish(&mut self, place: usize) {
        self.states[place] = State::Done;
        while self.states.get(self.first_unfinished) == Some(&State::Done) {
            self.first_unfinished += 1;
        }
    }
}
