//! A volume that several processes share. They meet after each layer, and hear of each other's tiles.

use std::{cmp::Reverse, collections::BinaryHeap, ops::Range, path::PathBuf, sync::Arc};

use hashbrown::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Schedule, Sweep, journal::Journal, seats::Seats, work::Work};
use crate::{
    error::Result,
    kernel::Tile,
    table::{Allowance, FreshBlock, Receipt, Recorded, Segment, Table, VolumeDirectory, VolumeName},
};

/// What one member has added in a layer.
#[derive(Serialize, Deserialize)]
struct News {
    /// The range of each part that its copy holds.
    copies: Vec<(u32, Range<u64>)>,
    receipts: Vec<Receipt>,
}

impl Sweep<'_> {
    /// Computes the volume that continues `table`, or what an interrupted run has left of it, and writes its index.
    pub fn by_layers(
        self,
        schedule: &Schedule,
        table: &mut Table,
        directory: &VolumeDirectory,
        name: &VolumeName,
    ) -> Result<()> {
        let (journal, earlier) = Journal::open(self, schedule, directory, name)?;
        let mut work = self.team.agree(Work::begin(schedule, table, Some(journal), earlier, self.control))?;
        let solved = self.solve_layers(&work, table, directory, name);
        // Whatever happened, the finished tiles are worth syncing.
        let closed = work.close();
        solved?;
        let part_sizes = self.team.gather(closed)?;
        self.team.lead(|| work.write_index(table, part_sizes.into_iter().flatten()))
    }

    fn solve_layers(
        self,
        work: &Work,
        table: &mut Table,
        directory: &VolumeDirectory,
        name: &VolumeName,
    ) -> Result<()> {
        let tiles = &work.schedule.tiles;
        let seats = Seats::new(self.threads);
        // There is a copy for each part and layer, which may be more than can be mapped at once.
        let mut mappings_left = Allowance::of_mappings();
        for numbers in work.schedule.layers() {
            let open: Vec<usize> = numbers.filter(|&number| !work.skipped[number]).collect();
            let Some(layer) = open.first().map(|&first| tiles[first].layer) else { continue };
            let (own, others) = self.divide(open, tiles);
            let all_news = self.team.gather(solve_share(work, table, own, &seats))?;
            if mappings_left.is_spent() {
                mappings_left = Allowance::of_mappings();
                table.renew_mappings(&mappings_left);
            }
            for (_, news) in all_news.into_iter().enumerate().filter(|&(member, _)| member != self.team.member()) {
                let path = |part| directory.exchange_path(name, layer, part);
                for record in news.into_records(path, &mappings_left) {
                    work.keep(record, table)?;
                }
            }
            self.control.advance(others.iter().map(|&number| tiles[number].len).sum());
        }
        Ok(())
    }

    /// The numbers of this member's tiles, and of the others'. Each tile goes to the member that has least so far.
    fn divide(self, numbers: Vec<usize>, tiles: &[Tile]) -> (Vec<usize>, Vec<usize>) {
        let mut loads: BinaryHeap<_> = (0..self.team.size()).map(|member| Reverse((0, member))).collect();
        let mut own = Vec::new();
        let mut others = Vec::new();
        for number in numbers {
            let Reverse((load, member)) = &mut *loads.peek_mut().expect("a team has a member");
            *load += tiles[number].len;
            if *member == self.team.member() {
                own.push(number);
            } else {
                others.push(number);
            }
        }
        (own, others)
    }
}

fn solve_share<'a>(work: &Work<'a>, table: &Table, numbers: Vec<usize>, seats: &Seats<'a>) -> Result<News> {
    let solve = |number| work.solve_and_keep(number, table, seats, 0).transpose();
    // The bridge hands out the tiles in order, so the largest start first.
    let solved: Result<Vec<Receipt>> = numbers.into_iter().par_bridge().filter_map(solve).collect();
    let receipts = work.vouch(table).and(solved)?;
    Ok(News { copies: work.journal().logs.close_copies()?, receipts })
}

impl News {
    fn into_records(self, path: impl Fn(u32) -> PathBuf, mappings_left: &Arc<Allowance>) -> Vec<Recorded> {
        let mut copies = HashMap::new();
        for (part, bytes) in self.copies {
            let segment = Segment::of_file(path(part), 0..bytes.end - bytes.start, Some(mappings_left.clone()));
            copies.insert(part, (segment, bytes.start));
        }
        let mut records = Vec::new();
        for receipt in self.receipts {
            let copy = receipt.entries.first().map(|entry| &copies[&entry.part]);
            let blocks = copy.map(|(segment, origin)| FreshBlock::all_of(&receipt, segment, *origin));
            records.push(Recorded { receipt, blocks: blocks.unwrap_or_default() });
        }
        records
    }
}
