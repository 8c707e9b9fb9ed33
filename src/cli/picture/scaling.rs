//! Speed-ups against the number of threads, with both on a scale that doubles.

use itertools::Itertools;

use super::svg::{INK, Svg};

const SIDE: f64 = 400.0;
const AXIS: f64 = 36.0;
const LEGEND: f64 = 200.0;
const LEGEND_LINE: f64 = 20.0;
/// Okabe and Ito's colours, which stay apart for the colour-blind.
const COLOURS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];

pub struct Curve {
    pub name: String,
    /// Threads, and how many times as fast as one they are.
    pub points: Vec<(usize, f64)>,
}

pub fn scaling_svg(curves: &[Curve], setting: String) -> String {
    let figures =
        curves.iter().flat_map(|curve| &curve.points).flat_map(|&(threads, speed_up)| [threads as f64, speed_up]);
    let (least, most) =
        figures.map(f64::log2).fold((0f64, 1f64), |(least, most), power| (least.min(power), most.max(power)));
    let along = |figure: f64| SIDE * (figure.log2() - least) / (most - least);
    let at = |threads: f64, speed_up: f64| [AXIS + along(threads), SIDE - along(speed_up)];
    let mut svg = Svg::default();
    svg.polygon(&[[AXIS, 0.0], [AXIS, SIDE], [AXIS + SIDE, SIDE], [AXIS, SIDE]], "none");
    svg.line([[AXIS, SIDE], [AXIS + SIDE, 0.0]], "#c8c8c8");
    for tick in (0..=most as i32).map(|power| 2f64.powi(power)) {
        let [x, y] = at(tick, tick);
        svg.label([x, SIDE + 12.0], 11.0, INK, tick);
        svg.label([AXIS / 2.0, y], 11.0, INK, tick);
    }
    for ((line, curve), colour) in (0..).zip(curves).zip(COLOURS.into_iter().cycle()) {
        let points = curve.points.iter().map(|&(threads, speed_up)| at(threads as f64, speed_up));
        for (from, to) in points.clone().tuple_windows() {
            svg.line([from, to], colour);
        }
        points.for_each(|point| svg.dot(point, 3.5, colour));
        svg.label([AXIS + SIDE + LEGEND / 2.0, LEGEND_LINE * f64::from(line)], 12.0, colour, &curve.name);
    }
    svg.finish(
        [AXIS + SIDE + LEGEND, SIDE + 20.0],
        &["Speed-up against threads; the grey line is the ideal".to_owned(), setting],
    )
}
