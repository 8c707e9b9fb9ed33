//! How often the tile kernels read their tables.

use crate::{
    kernel::{
        Tile, Tuning,
        grid::{Family, Slabs},
        poset::Tiling,
    },
    ranking::{Numbering, Space},
    solve::job::Job,
    sweep::Schedule,
};

/// The bytes of finished tiles that are decoded, with no caching between tiles. Shapes in 2D are not counted.
pub fn bytes_read(job: &Job, schedule: &Schedule, tuning: &Tuning) -> f64 {
    let times = match &job.numbering {
        _ if schedule.kernel.is_stateful() => 0.0,
        Numbering::Space(space) => times_a_poset_is_read(space, tuning),
        Numbering::Families => times_a_family_is_read(job, schedule),
        Numbering::Outline(_) => 0.0,
    };
    times * job.estimate.disk_bytes
}

fn times_a_poset_is_read(space: &Space, tuning: &Tuning) -> f64 {
    const SAMPLED_PIECES: usize = 10_000;
    let tiling = Tiling::for_losses(space, &[], tuning);
    let pieces = tiling.pieces(None);
    let mut own: f64 = 0.0;
    let mut read = 0.0;
    for piece in pieces.iter().step_by(pieces.len().div_ceil(SAMPLED_PIECES)) {
        own += space.ideals.count(piece.own.node) as f64;
        for source in tiling.head(piece.own).sources {
            read += space.ideals.count(source.node) as f64;
        }
    }
    read / own
}

fn times_a_family_is_read(job: &Job, schedule: &Schedule) -> f64 {
    let family = Family::new(job.key.domain.rows() as usize, job.from as usize..job.to as usize, &[]);
    let mut own: f64 = 0.0;
    let mut read = 0.0;
    for tile in schedule.tiles.iter().filter(|tile| schedule.kernel.cost(tile) > 0) {
        own += tile.len as f64;
        read += positions_read(&family, tile) as f64;
    }
    read / own.max(1.0)
}

/// The positions in all the ranges that a tile reads.
fn positions_read(family: &Family, tile: &Tile) -> u64 {
    let Slabs { prefix, first, last } = family.slabs(tile);
    let free_rows = family.rows - prefix.len();
    let ranks = &family.ranks;
    let mut positions = ranks.below(first, free_rows);
    for left in prefix.iter().flat_map(|&length| 0..length) {
        let length = left.min(last);
        positions += if length >= first {
            ranks.within(length, free_rows) - ranks.below(first, free_rows)
        } else {
            ranks.within(length, free_rows - 1)
        };
    }
    for kept in 1..free_rows {
        positions += ranks.within(last, kept) - ranks.below(first, kept);
    }
    positions
}
