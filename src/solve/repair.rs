//! Recomputes damaged and missing volumes under their old names.

use super::{Request, Writer, job::Job};
use crate::{
    answer::Detail,
    error::{Error, ErrorKind, Result},
    position::Board,
    ranking::space_of,
    store::{Domain, Scope, TableKey},
    sweep::Control,
    table::VolumeName,
    verify::{check_volumes, volume_faults},
};

impl Writer<'_> {
    /// A poset's table can be recomputed only if its file is among `boards`.
    pub fn repair(&self, boards: &[Board], control: &Control) -> Result<()> {
        let names = self.team.lead(|| self.find_damage(control))?;
        let mut damaged: Vec<(TableKey, VolumeName)> =
            names.into_iter().filter_map(|name| Some((TableKey::parse(&name.table)?, name))).collect();
        // Sorted, every volume comes after those that it is computed from.
        damaged.sort();
        damaged.dedup();
        let mut without_file = None;
        for (key, name) in damaged {
            let board = match &key.domain {
                &Domain::Family(short) => Some(Board::Flat { short, long: name.to }),
                Domain::Box(sides) => Some(Board::Box(sides.clone())),
                &Domain::Poset(fingerprint) => boards
                    .iter()
                    .find(|board| matches!(board, Board::Poset(poset) if poset.fingerprint() == fingerprint))
                    .cloned(),
            };
            match board {
                Some(board) => self.recompute(key, &name, &board, control)?,
                None => without_file = Some(name),
            }
        }
        let Some(name) = without_file else { return Ok(()) };
        let remedy = "run `chomp solve --repair poset:FILE` with the file that it was solved from, or delete its files";
        self.team.agree(Err(Error::new(ErrorKind::Damaged, format!("{name} is damaged; {remedy}"))))
    }

    fn find_damage(&self, control: &Control) -> Result<Vec<VolumeName>> {
        self.remove_damaged_scratch(control)?;
        let mut names = Vec::new();
        for (name, error) in volume_faults(&self.layout.tables(Scope::EveryPosition)?, &|_| control.check())? {
            if error.kind() != ErrorKind::Damaged {
                return Err(error);
            }
            names.push(name);
        }
        Ok(names)
    }

    fn recompute(&self, key: TableKey, name: &VolumeName, board: &Board, control: &Control) -> Result<()> {
        let request = Request { detail: Detail::of(key.content), scope: Scope::EveryPosition, ..self.request };
        if !key.has_blocks() {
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
        let key = key.with_scope(Scope::EveryPosition);
        for key in key.narrower().chain([key.clone()]) {
            let length = self.team.agree(self.layout.tables(request.scope))?.length(&key);
            if length < name.to {
                self.run_expected(&self.job(key, length, name.to, board, request)?, request.scope, control)?;
            }
        }
        self.team.lead(|| {
            let solved = self.layout.tables(request.scope)?;
            if let Some(stored) = solved.get(&key) {
                self.seal_summary(stored, name.from, name.to)?;
            }
            drop(solved);
            self.layout.scratch.remove_sealed(|_| true)
        })
    }

    fn job(&self, key: TableKey, from: u32, to: u32, board: &Board, request: &Request) -> Result<Job> {
        let Ok(space) = space_of(board, request.limits) else {
            let message = format!("{key} is named like a table that cannot exist; remove its files");
            return Err(Error::new(ErrorKind::Damaged, message));
        };
        let mut job = [Job::new(key, from..to, space, None, request)];
        self.follow_leader(&mut job)?;
        Ok(job[0].clone())
    }

    fn run_expected(&self, job: &Job, scope: Scope, control: &Control) -> Result<()> {
        control.expect(job.estimate.positions.round() as u64);
        self.run(job, scope, control)?;
        Ok(())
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
