//! What a kernel expects its work to cost, and the sizes that the kernels for 2D boards share.

use crate::ranking::Outline;
/// On one AVX2 core.
#[derive(Clone, Copy)]
pub struct Cost {
    pub positions: f64,
    pub nanoseconds: f64,
    pub disk_bytes: f64,
    /// Heap that the threads share.
    pub shared_bytes: f64,
    pub bytes_per_thread: f64,
    /// More threads than this gain nothing.
    pub most_threads: usize,
}

/// The most scratch memory that a thread of a tile kernel needs.
pub const THREAD_BYTES: f64 = 25e6;
/// The heap that remembers where blocks lie, for each byte of losses or of values in them.
pub const DIRECTORY_PER_LOSS_BYTE: f64 = 1.0 / 55.0;
pub const DIRECTORY_PER_VALUE_BYTE: f64 = 1.0 / 200.0;
/// Heap for the counts and openings of one length.
pub const BYTES_PER_LENGTH: f64 = 300.0;
/// What records and the index add to plain values.
pub const VALUE_OVERHEAD: f64 = 1.003;
const HEADER_BYTES: f64 = 200.0;

/// The positions of exactly `rows` rows whose first row has more than `from` and at most `to` cells.
#[derive(Clone, Copy)]
pub struct Span {
    pub rows: u32,
    pub from: u32,
    pub to: u32,
}

/// The number of diagrams of `rows` rows that are shorter than `length`.
pub fn diagrams_below(length: u32, rows: u32) -> f64 {
    (1..=rows).map(|k| (f64::from(length) + f64::from(k) - 1.0) / f64::from(k)).product()
}

/// Elias–Fano coding takes about two bits more than the logarithm of the mean gap.
pub fn bytes_per_loss(density: f64) -> f64 {
    (2.0 - density.log2()) / 8.0
}

impl Span {
    pub fn positions(self) -> f64 {
        diagrams_below(self.to, self.rows) - diagrams_below(self.from, self.rows)
    }

    pub fn lengths(self) -> f64 {
        f64::from(self.to - self.from)
    }

    /// The share of losses. At most one position of a fibre loses; the share of fibres with a loss is fitted.
    pub fn loss_density(self) -> f64 {
        const SCALE: f64 = 2.54;
        const FALL_WITH_ROWS: f64 = -1.75;
        const WHEN_LONG: f64 = 0.95;
        const LESS_WHEN_SQUARE: f64 = 0.33;
        let short = f64::from(self.rows.min(self.to));
        let long = f64::from(self.rows.max(self.to));
        let with_loss = SCALE * short.powf(FALL_WITH_ROWS) * (WHEN_LONG - LESS_WHEN_SQUARE * (short / long).sqrt());
        short / (short + long) * with_loss.min(1.0)
    }

    pub fn losses(self) -> f64 {
        let Span { rows, from, to } = self;
        let square = if (from..to).contains(&(rows - 1)) { diagrams_below(rows, rows - 1) } else { 0.0 };
        (self.positions() - square) * self.loss_density()
    }

    pub fn loss_bytes(self, bytes_per_length: f64) -> f64 {
        self.losses() * bytes_per_loss(self.loss_density()) + self.lengths() * bytes_per_length + HEADER_BYTES
    }

    pub fn largest_value(self) -> f64 {
        const VALUE_PER_CELL: f64 = 0.62;
        VALUE_PER_CELL * f64::from(self.rows) * f64::from(self.to)
    }

    pub fn value_bytes(self, bytes_per_length: f64) -> f64 {
        /// Blocks begin to need two bytes a value once [`Span::largest_value`] passes this.
        const LARGEST_IN_A_BYTE: f64 = 270.0;
        let bytes_each = match self.largest_value() {
            ..LARGEST_IN_A_BYTE => 1.0,
            largest @ ..65_536.0 => 2.0 - (LARGEST_IN_A_BYTE / largest).powf(self.rows.into()),
            _ => 4.0,
        };
        self.positions() * bytes_each * VALUE_OVERHEAD + self.lengths() * bytes_per_length + HEADER_BYTES
    }
}

/// What the win/loss table of a 2D shape will hold.
pub struct OutlineSize {
    pub positions: f64,
    pub losses: f64,
    pub disk_bytes: f64,
}

impl OutlineSize {
    pub fn of(outline: &Outline) -> OutlineSize {
        /// The share of losses is about this over the number of cells, and falls slowly with the arms and legs.
        const SCALE: f64 = 4.2;
        const FALL_WITH_THICKNESS: f64 = -0.25;
        /// At most one position of a fibre loses, along the top row or along the first column.
        const MOST_SHARE_OF_FIBRES: f64 = 0.55;
        let positions = outline.positions() as f64;
        let cells = outline.bounds().iter().sum::<usize>() as f64;
        let (arms, legs) = outline.thinnest_cover();
        let past_first_column = Outline::of_rows(outline.bounds().iter().map(|length| length - 1).collect());
        let fibres = outline.within(1, outline.bound(1)).min(past_first_column.rank_end()) as f64;
        let share = SCALE * ((arms + legs) as f64).powf(FALL_WITH_THICKNESS) / cells;
        let losses = (positions * share).min(fibres * MOST_SHARE_OF_FIBRES);
        let disk_bytes = losses * bytes_per_loss(losses / positions) + BYTES_PER_LENGTH + HEADER_BYTES;
        OutlineSize { positions, losses, disk_bytes }
    }
}
