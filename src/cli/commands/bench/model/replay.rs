//! A graph of timed tiles, run on cores that cost nothing to share.

use std::{cmp::Reverse, collections::BinaryHeap, time::Duration};

use crate::sweep::Graph;

/// The seconds until the last tile ends, if a free core always takes the first tile that is ready.
pub fn replay(graph: &Graph, seconds: &[f64], cores: usize) -> f64 {
    let mut waiting = graph.source_counts().to_vec();
    let mut ready: BinaryHeap<_> = (0..waiting.len()).filter(|&tile| waiting[tile] == 0).map(Reverse).collect();
    let mut running = BinaryHeap::new();
    let mut now = Duration::ZERO;
    loop {
        while running.len() < cores
            && let Some(Reverse(tile)) = ready.pop()
        {
            running.push(Reverse((now + Duration::from_secs_f64(seconds[tile]), tile)));
        }
        let Some(Reverse((end, tile))) = running.pop() else { return now.as_secs_f64() };
        now = end;
        for &reader in graph.readers(tile) {
            waiting[reader as usize] -= 1;
            if waiting[reader as usize] == 0 {
                ready.push(Reverse(reader as usize));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_diamond_takes_its_work_on_one_core_and_its_critical_path_on_many() {
        let sources: [&[u32]; 5] = [&[], &[0], &[0], &[0], &[1, 2, 3]];
        let graph = Graph::new(sources.len(), |tile| sources[tile].into());
        let seconds = [1.0, 4.0, 3.0, 2.0, 1.0];
        assert_eq!([1, 2, 3].map(|cores| replay(&graph, &seconds, cores)), [11.0, 7.0, 6.0]);
        assert_eq!(graph.critical_path(&seconds), 6.0);
    }
}
