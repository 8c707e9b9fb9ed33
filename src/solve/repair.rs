//! Recomputes damaged and missing volumes under their old names.

use super::{Batch, Request, Writer, job::Job, numbering::numbering_of, writer::write_summary};
use crate::{
    answer::Detail,
    error::{Error, ErrorKind, Result},
    position::{Board, Shape},
    store::{Domain, Scope, TableKey, needs},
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
            match self.team.agree(self.board_of(&key, name.to, boards))? {
                Some(board) => self.recompute(key, &name, &board, control)?,
                None => without_file = Some((key, name)),
            }
        }
        let Some((key, name)) = without_file else { return Ok(()) };
        let remedy = format!("run {} that it was solved from, or delete its files", self.repair_command(&key)?);
        self.team.agree(Err(Error::new(ErrorKind::Damaged, format!("{name} is damaged; {remedy}"))))
    }

    fn repair_command(&self, key: &TableKey) -> Result<String> {
        let tables = self.layout.tables(Scope::EveryPosition)?;
        let title = tables.get(key).and_then(|stored| stored.summary().ok()?.title.as_deref());
        Ok(match title.and_then(|title| title.split_once(':')) {
            _ if key.domain.is_shape() => "`chomp solve --repair --shape POSITION` with the position".to_owned(),
            Some(("graph6", _)) => "`chomp solve --repair graph6:CODE` with the code".to_owned(),
            Some((kind, _)) => format!("`chomp solve --repair {kind}:FILE` with the file"),
            None => "`chomp solve --repair poset:FILE`, or `graph:FILE` for a graph, with the file".to_owned(),
        })
    }

    /// What the table was solved from, if its name or its summary tells, or it is among `boards`.
    fn board_of(&self, key: &TableKey, length: u32, boards: &[Board]) -> Result<Option<Board>> {
        let given = boards.iter().find(|board| needs(board, key.content).any(|(domain, _)| domain == key.domain));
        Ok(match &key.domain {
            &Domain::Family(short) => Some(Board::Flat { short, long: length }),
            Domain::Box(sides) => Some(Board::Box(sides.clone())),
            Domain::Poset(_) | Domain::Part { .. } => given.cloned(),
            Domain::Shape { .. } => {
                let tables = self.layout.tables(Scope::EveryPosition)?;
                let recorded = tables.get(key).and_then(|stored| stored.shape().ok()).cloned();
                let solid = recorded.or_else(|| key.domain.thinly_bitten_box());
                solid.map(|solid| Board::Shape(Shape::of_solid(&solid))).or(given.cloned())
            }
        })
    }

    fn find_damage(&self, control: &Control) -> Result<Vec<VolumeName>> {
        self.remove_damaged_scratch(control)?;
        let tables = self.layout.tables(Scope::EveryPosition)?;
        control.begin_pass("checksums", tables.catalog().volumes().map(|volume| volume.ranks_in_blocks()));
        let faults = volume_faults(&tables, &|ranks| control.check_and_advance(ranks))?;
        control.end_pass();
        let mut names = Vec::new();
        for (name, error) in faults {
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
                write_summary(&self.layout.main, stored, name.from, name.to)?;
                self.layout.main.finish_sealing()?;
            }
            drop(solved);
            self.layout.scratch.remove_sealed(|_| true)
        })
    }

    fn job(&self, key: TableKey, from: u32, to: u32, board: &Board, request: &Request) -> Result<Job> {
        let Ok(numbering) = numbering_of(board, key.content, request.limits, request.tuning) else {
            let message = format!("{key} is named like a table that cannot exist; remove its files");
            return Err(Error::new(ErrorKind::Damaged, message));
        };
        let mut job = [Job::new(key, from..to, &numbering, None, request)];
        self.follow_leader(&mut job)?;
        Ok(job[0].clone())
    }

    fn run_expected(&self, job: &Job, scope: Scope, control: &Control) -> Result<()> {
        control.expect(job.estimate.positions.round() as u64);
        self.run(Batch::of(job, self.request.threads), scope, &mut Vec::new(), control)?;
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
