//! A team of MPI members. Only block directories and errors travel through MPI; blocks travel through files.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use mpi::{Threading, datatype::PartitionMut, topology::SimpleCommunicator, traits::*};

use crate::{Error, ErrorKind, Result, sweep::Team};

pub struct MpiTeam {
    member: usize,
    size: usize,
    failed_together: AtomicBool,
}

impl MpiTeam {
    /// Runs `job` on this member. `report` gets an error that this member should print: member 0 prints those that all members
    /// share. It returns the exit status, with which a member that fails alone ends the whole job.
    pub fn run(job: impl FnOnce(&dyn Team) -> Result<()>, report: impl FnOnce(&Error) -> u8) -> u8 {
        // The sweep calls MPI from one thread, which is not the main one.
        let Some((universe, Threading::Serialized | Threading::Multiple)) =
            mpi::initialize_with_threading(Threading::Serialized)
        else {
            return report(&Error::new(
                ErrorKind::Io,
                "this MPI library lacks MPI_THREAD_SERIALIZED; use one that has it",
            ));
        };
        let world = universe.world();
        let team =
            MpiTeam { member: world.rank() as usize, size: world.size() as usize, failed_together: false.into() };
        match job(&team) {
            Ok(()) => 0,
            Err(error) if team.size == 1 || team.failed_together.load(Relaxed) => {
                // The others leave with success, or the launcher might kill member 0 before it has spoken.
                if team.member == 0 { report(&error) } else { 0 }
            }
            Err(error) => world.abort(report(&error.within(format_args!("process {}", team.member))).into()),
        }
    }
}

impl Team for MpiTeam {
    fn member(&self) -> usize {
        self.member
    }

    fn size(&self) -> usize {
        self.size
    }

    fn exchange(&self, message: Vec<u8>) -> Vec<Vec<u8>> {
        let world = SimpleCommunicator::world();
        let mut lengths = vec![0u64; self.size];
        world.all_gather_into(&(message.len() as u64), &mut lengths[..]);
        // MPI counts are 32-bit, so long messages go in rounds.
        let piece = i32::MAX as usize / self.size;
        let mut messages = vec![Vec::new(); self.size];
        for sent in (0..lengths.iter().max().map_or(0, |&longest| longest as usize)).step_by(piece) {
            let counts: Vec<i32> =
                lengths.iter().map(|&len| (len as usize).saturating_sub(sent).min(piece) as i32).collect();
            let starts: Vec<i32> =
                counts.iter().scan(0, |start, count| Some(std::mem::replace(start, *start + count))).collect();
            let mut all = vec![0u8; counts.iter().sum::<i32>() as usize];
            let own = &message[sent.min(message.len())..][..counts[self.member] as usize];
            world.all_gather_varcount_into(own, &mut PartitionMut::new(&mut all[..], &counts[..], &starts[..]));
            for (message, (&start, &count)) in messages.iter_mut().zip(starts.iter().zip(&counts)) {
                message.extend_from_slice(&all[start as usize..][..count as usize]);
            }
        }
        messages
    }

    fn fail_together(&self) {
        self.failed_together.store(true, Relaxed);
    }
}
