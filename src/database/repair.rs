//! Recomputes damaged and missing volumes under their old names.

use super::{
    Detail,
    key::{Shape, TableKey},
    plan::{Request, space_of},
    solve::Writer,
    stage::Stage,
    tables::Holding,
    verify,
};
use crate::{
    error::{Error, ErrorKind, Result},
    position::Board,
    sweep::Control,
    table::{Content, VolumeName},
};

impl Writer<'_> {
    /// A poset's table can be recomputed only if its file is among `boards`.
    pub fn repair(&self, boards: &[Board], control: &Control) -> Result<()> {
        let names = self.team.lead(|| {
            self.remove_damaged_scratch(control)?;
            let faults = verify::faults(&self.tables(Holding::EveryPosition)?, control)?;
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
        let request = Request {
            detail: Detail::grundy_if(key.content == Content::Values),
            holding: Holding::EveryPosition,
            ..self.request
        };
        if key.openings_only {
            return self.recompute_summary(
                &key,
                name,
                board,
                &Request { holding: Holding::Openings, ..request },
                control,
            );
        }
        self.run_expected(&self.stage(key, name.from, name.to, board, &request)?, request.holding, control)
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
        for key in (1..key.shape.width()).map(|width| key.with_shape(Shape::Family(width))).chain([key.clone()]) {
            let height = self.team.agree(self.tables(request.holding))?.height(&key);
            if height < name.to {
                self.run_expected(&self.stage(key, height, name.to, board, request)?, request.holding, control)?;
            }
        }
        self.team.lead(|| {
            let solved = self.tables(request.holding)?;
            solved.get(&key).map_or(Ok(()), |stored| self.seal_summary(stored, name.from, name.to))?;
            self.scratch.remove_sealed(|_| true)
        })
    }

    fn stage(&self, key: TableKey, from: u32, to: u32, board: &Board, request: &Request) -> Result<Stage> {
        let impossible = |_| {
            Error::new(ErrorKind::Damaged, format!("{key} is named like a table that cannot exist; remove its files"))
        };
        let space = space_of(board, request.patience).map_err(impossible)?;
        Ok(Stage::new(key, from, to, space, request))
    }

    fn run_expected(&self, stage: &Stage, holding: Holding, control: &Control) -> Result<()> {
        control.expect(stage.estimate.positions.round() as u64);
        self.run(stage, holding, control).map(drop)
    }

    /// Scratch tables are cheap to lose, so one fault drops them all.
    fn remove_damaged_scratch(&self, control: &Control) -> Result<()> {
        let tables = self.tables(Holding::Openings)?;
        let in_scratch =
            tables.catalog().volumes().filter(|volume| volume.index_path().starts_with(self.scratch.directory()));
        let is_sound = verify::check_volumes(in_scratch, control)?.is_empty();
        self.scratch.remove_sealed(|_| !is_sound)
    }
}
