//! The few SVG elements that the pictures need.

use std::fmt::{Display, Write};

use unicode_width::UnicodeWidthStr;

use crate::position::{joined, printable};

pub const CHOCOLATE: &str = "#7b4a2d";
pub const WINNING: &str = "#35b779";
pub const POISON: &str = "#d7263d";
pub const INK: &str = "#2b1d14";
pub const PAPER: &str = "#fffaf3";
const MARGIN: f64 = 16.0;
const LINE: f64 = 20.0;

fn escape(text: impl Display) -> String {
    printable(&text.to_string()).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn shortened(caption: &str) -> String {
    const MOST_CHARACTERS: usize = 110;
    match caption.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}…", &caption[..end]),
        None => caption.to_owned(),
    }
}

/// About how wide a text is at this font size.
pub fn text_width(text: &str, size: f64) -> f64 {
    0.6 * size * printable(text).width() as f64
}

/// A drawing, with y growing downwards from 0.
#[derive(Default)]
pub struct Svg(pub(crate) String);

impl Svg {
    /// `hint` shows when the pointer rests on it.
    pub fn rectangle(&mut self, [x, y, width, height]: [f64; 4], fill: &str, hint: impl Display) {
        let radius = width.min(height) / 8.0;
        let hint = escape(hint);
        let _ = writeln!(
            self.0,
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="{radius:.1}" fill="{fill}"><title>{hint}</title></rect>"#
        );
    }

    /// Two points make a line.
    pub fn polygon(&mut self, points: &[[f64; 2]], fill: &str) {
        let points = joined(points.iter().map(|[x, y]| format!("{x:.1},{y:.1}")), " ");
        let _ = writeln!(
            self.0,
            r#"<polygon points="{points}" fill="{fill}" stroke="{INK}" stroke-width="0.8" stroke-linejoin="round"/>"#
        );
    }

    /// Centred on the point.
    pub fn label(&mut self, [x, y]: [f64; 2], size: f64, fill: &str, text: impl Display) {
        let baseline = y + 0.35 * size;
        let text = escape(text);
        let _ = writeln!(
            self.0,
            r#"<text x="{x:.1}" y="{baseline:.1}" font-size="{size:.1}" fill="{fill}" text-anchor="middle">{text}</text>"#
        );
    }

    /// The document, with the first caption as its title.
    pub fn finish(mut self, [width, height]: [f64; 2], captions: &[String]) -> String {
        const SIZE: f64 = 13.0;

        let captions: Vec<String> = captions.iter().map(|caption| shortened(caption)).collect();
        let inner = captions.iter().map(|caption| text_width(caption, SIZE)).fold(width, f64::max);
        for (line, caption) in (1..).zip(&captions) {
            self.label([width / 2.0, height + LINE * f64::from(line)], SIZE, INK, caption);
        }
        let outer = (inner + 2.0 * MARGIN).ceil();
        let tall = (height + LINE * captions.len() as f64 + 2.0 * MARGIN).ceil();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{outer}\" height=\"{tall}\" viewBox=\"0 0 {outer} {tall}\" \
             font-family=\"sans-serif\" role=\"img\">\n<title>{}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"{PAPER}\"/>\n\
             <g transform=\"translate({:.1} {MARGIN})\">\n{}</g>\n</svg>\n",
            escape(captions.first().map_or("", String::as_str)),
            (outer - width) / 2.0,
            self.0,
        )
    }
}

/// Squares in rows and columns that count from 1 at the bottom left, with numbered axes.
pub struct Grid {
    pub rows: u32,
    pub columns: u32,
    pub step: f64,
}

impl Grid {
    const AXIS: f64 = 26.0;

    pub fn square(&self, row: u32, column: u32) -> [f64; 4] {
        let x = Self::AXIS + self.step * f64::from(column - 1);
        let y = self.step * f64::from(self.rows - row);
        [x + 1.0, y + 1.0, self.step - 2.0, self.step - 2.0]
    }

    pub fn centre(&self, row: u32, column: u32) -> [f64; 2] {
        let [x, y, width, height] = self.square(row, column);
        [x + width / 2.0, y + height / 2.0]
    }

    /// With the axes.
    pub fn size(&self) -> [f64; 2] {
        [Self::AXIS + self.step * f64::from(self.columns), self.step * f64::from(self.rows) + 20.0]
    }

    pub fn finish(&self, svg: Svg, captions: &[String]) -> String {
        self.finish_with_room(svg, 0.0, captions)
    }

    pub fn number_axes(&self, svg: &mut Svg) {
        let height = self.step * f64::from(self.rows);
        for row in 1..=self.rows {
            svg.label([Self::AXIS / 2.0, self.centre(row, 1)[1]], 11.0, INK, row);
        }
        for column in 1..=self.columns {
            svg.label([self.centre(1, column)[0], height + 11.0], 11.0, INK, column);
        }
    }

    /// Leaves this much height between the grid and the captions.
    pub fn finish_with_room(&self, mut svg: Svg, room: f64, captions: &[String]) -> String {
        self.number_axes(&mut svg);
        let [width, bottom] = self.size();
        svg.finish([width, bottom + room], captions)
    }
}
