//! `bench --model`: what machines with more cores would gain.

mod machine;
mod reads;
mod replay;
mod timing;

use std::collections::BTreeMap;

use self::machine::{Machine, Timings, plan};
use super::jobs::Job;
use crate::{
    cli::{
        Done,
        output::{Format, Output},
        signals,
    },
    error::{Result, refuse},
    kernel::Tuning,
    platform::Memory,
    solve::Request,
    store::Scope,
    sweep::thread_pool,
    units::{bytes, count},
};

/// One thread, which the others are measured against, then machines from a workstation up.
const CORES: [usize; 5] = [1, 16, 64, 256, 4096];
/// A job that is forecast to take longer on one thread has too many tiles to list.
const MOST_SECONDS: f64 = 3e5;

/// One for each of [`CORES`].
fn machines(job: &Job) -> Result<Vec<Machine>> {
    let tuning = &Tuning::chosen()?;
    let board = job.options.board(&job.position)?;
    let request = Request { threads: 1, scope: Scope::EveryPosition, ..job.options.request(tuning) };
    let estimate = plan(&board, &request)?.estimate();
    if estimate.seconds > MOST_SECONDS || !estimate.fits_in(request.memory) {
        refuse!("{board} is too large to model, with {estimate}; choose a smaller board")
    }
    let mut timings = Timings::new();
    let model =
        |threads| Machine::solving(&board, &Request { threads, memory: Memory::UNLIMITED, ..request }, &mut timings);
    thread_pool(1)?.install(|| CORES.into_iter().map(model).collect())
}

pub fn print(job: &Job, out: &mut Output) -> Done {
    signals::listen();
    let machines = machines(job)?;
    let one_thread_seconds = machines.iter().map(Machine::work_seconds).fold(f64::INFINITY, f64::min);
    let names = CORES.map(|cores| format!("speed_up_on_{cores}_cores"));
    let mut figures = vec![("one_thread_seconds", one_thread_seconds)];
    for (name, machine) in names.iter().zip(&machines).skip(1) {
        figures.push((name, (10.0 * one_thread_seconds / machine.seconds()).round() / 10.0));
    }
    let largest = &machines[CORES.len() - 1];
    figures.extend([
        ("tiles", largest.tiles as f64),
        ("layers", largest.layers as f64),
        ("positions", largest.positions),
        ("tile_seconds", largest.tile_seconds),
        ("timed_tile_seconds", largest.timed_seconds),
        ("critical_path_positions", largest.critical_path_positions),
        ("critical_path_seconds", largest.critical_path_seconds),
        ("serial_seconds", largest.serial_seconds),
        ("serial_share", largest.serial_seconds / largest.work_seconds()),
        ("bytes_written", largest.bytes_written.round()),
        ("bytes_read", largest.bytes_read.round()),
    ]);
    match out.format {
        Format::Json => out.json(&BTreeMap::from_iter(figures)),
        Format::Csv => {
            let row: Vec<_> = figures.iter().map(|&(name, figure)| (name, figure.to_string())).collect();
            out.csv(&row)
        }
        Format::Text => {
            out.text(format_args!(
                "This is a model. The figures after the speed-ups are for the largest machine's tiles."
            ))?;
            for (name, figure) in figures {
                let figure = match name {
                    _ if name.starts_with("bytes") => bytes(figure),
                    _ if name.ends_with("seconds") => format!("{figure:.3}"),
                    _ if name.starts_with("speed_up") => format!("{figure:.1}"),
                    "serial_share" => format!("{:.2}%", 100.0 * figure),
                    _ => count(figure),
                };
                out.text(format_args!("{}: {figure}", name.replace('_', " ")))?;
            }
            Ok(())
        }
    }
}
