//! Recomputes damaged and missing volumes under their old names.

use super::{Request, Writer, job::Job};
use crate::{
    answer::Detail,
    error::{Error, ErrorKind, Result},
    position::Board,
    ranking::space_of,
    store::{Scope, Shape, TableKey},
    sweep::Control,
    table::VolumeName,
    verify::{check_volumes, volume_faults},
};

impl Writer<'_> {
    /// A poset's table can be recomputed only if its file is among `boards`.
    pub fn repair(&self, boards: &[Board], control: &Control) -> Result<()> {
        let names = self.team.lead(|| {
            self.remove_damaged_scratch(control)?;
            let faults = volume_faults(&self.layout.tables(Scope::EveryPosition)?, &|_| control.check())?;
            match faults.iter().find(|(_, error)| error.kind() != ErrorKind::Damaged) {
                Some((_, error)) => Err(error.clone()),
                None => Ok(faults.into_iter().map(|(name, _)| name).collect::<Vec<VolumeName>>()),
            }
        })?;
        let mut damaged: Vec<(TableKey, VolumeName)> =
            names.into_iter().filter_map(|name| Some((TableKey::parse(&name.table)?, name))).collect();
        // Sorted, every volume comes after those that it is computed from.
        damaged.sort();
        damaged.dedup();
        let mut without_file = None;
        for (key, name) in damaged {
            let board = match &key.shape {
                &Shape::Family(short) => Some(Board::Flat { short, long: name.to }),
                Shape::Box(sides) => Some(Board::Box(sides.clone())),
                &Shape::Poset(fingerprint) => boards
                    .iter()
                    .find(|board| matches!(board, Board::Poset(poset) if poset.fingerprint() == fingerprint))
                    .cloned(),
            };
            match board {
                Some(board) => self.recompute(key, &name, &board, control)?,
                None => without_file = Some(name),
            }
        }
        self.team.agree(without_file.map_or(Ok(()), |name| {
            let remedy =
                "run `chomp solve --repair poset:FILE` with the file that it was solved from, or delete its files";
            Err(Error::new(ErrorKind::Damaged, format!("{name} is damaged; {remedy}")))
        }))
    }

    fn recompute(&self, key: TableKey, name: &VolumeName, board: &Board, control: &Control) -> Result<()> {
        let request = Request { detail: Detail::of(key.content), scope: Scope::EveryPosition, ..self.request };
        if key.openings_only {
            return self.recompute_summary(&key, name, board, &Request { scope: Scope::Openings, ..request }, control);
        }
        self.run_expected(&self.job(key, name.from, name.to, board, &request)?, request.scope, control)
    }

    fn recompute_summary(
        &self,
        key: &TableKey,
        name: &VolumeName,
        board: &Board,
        request: &Request,
        control: &Control,
    ) -> Result<()> {
        let key = key.with_openings_only(false);
        for key in (1..key.shape.rows()).map(|row_count| key.with_shape(Shape::Family(row_count))).chain([key.clone()])
        {
            let length = self.team.agree(self.layout.tables(request.scope))?.length(&key);
            if length < name.to {
                self.run_expected(&self.job(key, length, name.to, board, request)?, request.scope, control)?;
            }
        }
        self.team.lead(|| {
            let solved = self.layout.tables(request.scope)?;
            solved.get(&key).map_or(Ok(()), |stored| self.seal_summary(stored, name.from, name.to))?;
            drop(solved);
            self.layout.scratch.remove_sealed(|_| true)
        })
    }

    fn job(&self, key: TableKey, from: u32, to: u32, board: &Board, request: &Request) -> Result<Job> {
        let impossible = |_| {
            Error::new(ErrorKind::Damaged, format!("{key} is named like a table that cannot exist; remove its files"))
        };
        let space = space_of(board, request.limits).map_err(impossible)?;
        let mut job = [Job::new(key, from..to, space, None, request)];
        self.follow_leader(&mut job)?;
        Ok(job[0].clone())
    }

    fn run_expected(&self, job: &Job, scope: Scope, control: &Control) -> Result<()> {
        control.expect(job.estimate.positions.round() as u64);
        self.run(job, scope, control).map(drop)
    }

    /// Scratch tables are cheap to lose, so one fault drops them all.
    fn remove_damaged_scratch(&self, control: &Control) -> Result<()> {
        let tables = self.layout.tables(Scope::Openings)?;
        let in_scratch = tables
            .catalog()
            .volumes()
            .filter(|volume| volume.index_path().starts_with(self.layout.scratch.directory()));
        let is_sound = check_volumes(in_scratch, &|_| control.check())?.is_empty();
        drop(tables);
        self.layout.scratch.remove_sealed(|_| !is_sound)
    }
}
