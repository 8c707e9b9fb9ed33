//! What `bench --model` prints.

use std::collections::BTreeMap;

use super::cluster_model::ClusterModel;
use crate::{
    Position,
    bits::Backend,
    cli::{
        Done,
        output::{Format, Output},
    },
    kernel::Tuning,
    units::{bytes, count},
};

/// A workstation, a few nodes and a cluster.
const CORES: [usize; 3] = [16, 256, 4096];

pub fn print(board: &Position, out: &mut Output) -> Done {
    let model = ClusterModel::of(&board.as_board()?, &CORES, &Tuning::standard(Backend::chosen()?))?;
    let names = CORES.map(|cores| format!("speed_up_on_{cores}_cores"));
    let mut figures = vec![
        ("tiles", model.tiles as f64),
        ("layers", model.layers as f64),
        ("positions", model.positions),
        ("critical_path_positions", model.critical_path),
        ("bytes_written", model.bytes_written.round()),
        ("bytes_read", model.bytes_read.round()),
    ];
    for (name, speed_up) in names.iter().zip(model.speed_ups()) {
        figures.push((name, speed_up.round()));
    }
    figures.extend([
        ("serial_seconds", model.serial_seconds),
        ("tile_seconds", model.tile_seconds),
        ("timed_tile_seconds", model.timed_seconds),
    ]);
    match out.format {
        Format::Json => out.json(&BTreeMap::from_iter(figures)),
        Format::Csv => {
            let row: Vec<_> = figures.iter().map(|&(name, figure)| (name, figure.to_string())).collect();
            out.csv(&row)
        }
        Format::Text => {
            for (name, figure) in figures {
                let figure = match name {
                    _ if name.starts_with("bytes") => bytes(figure),
                    _ if name.ends_with("seconds") => format!("{figure:.3}"),
                    _ => count(figure),
                };
                out.text(format_args!("{}: {figure}", name.replace('_', " ")))?;
            }
            Ok(())
        }
    }
}
