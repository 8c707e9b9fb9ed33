//! The pictures that only the program draws.

pub mod atlas;
pub mod bites;
pub mod charts;
pub mod scaling;
pub mod scatter;
pub mod text;

use std::fmt::Write;

use crate::front::picture::{Stacks, svg, svg::Svg};

impl Svg {
    /// Adds another drawing, with its origin at this point.
    pub fn place(&mut self, Svg(other): Svg, [x, y]: [f64; 2]) {
        let _ = writeln!(self.0, r#"<g transform="translate({x:.1} {y:.1})">{other}</g>"#);
    }

    /// Many rectangles of one size and colour, by their top left corners.
    pub fn specks(&mut self, corners: impl Iterator<Item = [u32; 2]>, [width, height]: [u32; 2], fill: &str) {
        let outlines = corners.map(|[x, y]| format!("M{x} {y}h{width}v{height}h-{width}z"));
        let _ = writeln!(self.0, r#"<path fill="{fill}" d="{}"/>"#, outlines.collect::<String>());
    }

    pub fn dot(&mut self, [x, y]: [f64; 2], radius: f64, fill: &str) {
        let _ = writeln!(self.0, r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{fill}"/>"#);
    }

    pub fn line(&mut self, [[x1, y1], [x2, y2]]: [[f64; 2]; 2], colour: &str) {
        let _ = writeln!(
            self.0,
            r#"<line x1="{x1:.1}" y1="{y1:.1}" x2="{x2:.1}" y2="{y2:.1}" stroke="{colour}" stroke-width="2"/>"#
        );
    }
}
