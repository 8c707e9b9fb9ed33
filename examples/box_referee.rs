//! Proves a list of the losses inside a 3D box or shape of up to 256 cells, and prints its winning moves. A shape that
//! has none proves the opening that leaves it. This uses only Rust's standard library, and shares nothing with the solver.
//!
//! ```sh
//! rustc -O box_referee.rs
//! chomp export 6x6x6@2:2:2 | ./box_referee 6x6x6@2:2:2
//! ```
//!
//! It marks every position from which a bite reaches the list, and then checks that the unmarked positions are those
//! listed. It needs two bits for each position.

use std::{collections::HashMap, io};

const MOST_CELLS: usize = 256;
const MOST_POSITIONS: u64 = 50_000_000_000;

/// A row and a column, from 1.
type Place = [usize; 2];

fn reaches(outer: Place, inner: Place) -> bool {
    outer[0] >= inner[0] && outer[1] >= inner[1]
}

fn triple(text: &str, separator: char) -> Option<[usize; 3]> {
    let numbers: Vec<usize> = text.split(separator).map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let triple: [usize; 3] = numbers.try_into().ok()?;
    triple.iter().all(|x| (1..=MOST_CELLS).contains(x)).then_some(triple)
}

/// Reads `6x6x6`, and any bites such as `@2:2:2`. Gives the places and heights of the stacks, row by row.
fn stacks_of(text: &str) -> Option<(Vec<Place>, Vec<usize>)> {
    let mut parts = text.split('@');
    let [rows, columns, height] = triple(parts.next()?, 'x')?;
    let bites: Vec<_> = parts.map(|bite| triple(bite, ':')).collect::<Option<_>>()?;
    let height_at = |place| {
        let cuts = bites.iter().filter(|bite| reaches(place, [bite[0], bite[1]]));
        cuts.map(|bite| bite[2] - 1).fold(height, usize::min)
    };
    let places = (1..=rows).flat_map(|row| (1..=columns).map(move |column| [row, column]));
    let places: Vec<Place> = places.filter(|&place| height_at(place) > 0).collect();
    let heights: Vec<usize> = places.iter().map(|&place| height_at(place)).collect();
    (1..=MOST_CELLS).contains(&heights.iter().sum()).then_some((places, heights))
}

/// A point in choosing a position stack by stack.
#[derive(Clone, Copy, Default)]
struct Point {
    /// Stands for the limits that the choices so far put on the other stacks.
    state: usize,
    /// The positions that come earlier in lexicographic order.
    before: u64,
}

/// A position is the heights of its stacks. Its number is its place in lexicographic order.
#[derive(Default)]
struct Numbering {
    places: Vec<Place>,
    /// For each state, where each height that the next stack may have leads.
    steps: Vec<Vec<Point>>,
    /// For each list of limits on the last stacks, its state and the settings within it.
    states: HashMap<Vec<usize>, (usize, u64)>,
    start: Point,
}

impl Numbering {
    fn add_state(&mut self, limits: Vec<usize>) -> Result<(usize, u64), String> {
        if let Some(&known) = self.states.get(&limits) {
            return Ok(known);
        }
        let stack = self.places.len() - limits.len();
        let mut steps = Vec::new();
        let mut settings = u64::from(limits.is_empty());
        for height in 0..limits.first().map_or(0, |limit| limit + 1) {
            let (state, more) = self.add_state(self.cut(stack, &limits, height)[1..].to_vec())?;
            steps.push(Point { state, before: settings });
            settings += more;
        }
        if settings > MOST_POSITIONS {
            return Err(format!("the shape has over {MOST_POSITIONS} positions; give a smaller one"));
        }
        let added = (self.steps.len(), settings);
        self.steps.push(steps);
        self.states.insert(limits, added);
        Ok(added)
    }

    /// The heights of the stacks from `first` on, after a bite that leaves `height` of that one.
    fn cut(&self, first: usize, heights: &[usize], height: usize) -> Vec<usize> {
        let left = |(&place, &old): (_, &usize)| if reaches(place, self.places[first]) { old.min(height) } else { old };
        self.places[first..].iter().zip(heights).map(left).collect()
    }

    fn step(&self, from: Point, height: usize) -> Option<Point> {
        let step = self.steps[from.state].get(height)?;
        Some(Point { state: step.state, before: from.before + step.before })
    }

    /// `None` unless the heights are a position.
    fn number(&self, heights: &[usize]) -> Option<u64> {
        Some(heights.iter().try_fold(self.start, |point, &height| self.step(point, height))?.before)
    }

    /// The heights of a position, and the points before each stack and after the last.
    fn position(&self, number: u64) -> (Vec<usize>, Vec<Point>) {
        let mut heights = Vec::with_capacity(self.places.len());
        let mut path = Vec::with_capacity(self.places.len() + 1);
        path.push(self.start);
        for stack in 0..self.places.len() {
            let Point { state, before } = path[stack];
            let height = self.steps[state].partition_point(|step| before + step.before <= number) - 1;
            heights.push(height);
            path.extend(self.step(path[stack], height));
        }
        (heights, path)
    }

    /// Reads stack heights such as `3,2/2,1`.
    fn read(&self, line: &str) -> Option<Vec<usize>> {
        let mut heights = vec![0; self.places.len()];
        for (row, text) in (1..).zip(line.trim_end().trim_end_matches('/').split('/')) {
            let first = self.places.partition_point(|place| place[0] < row);
            for (offset, height) in text.split(',').enumerate() {
                match height.parse().ok()? {
                    0 => {}
                    height if self.places.get(first + offset)?[0] == row => heights[first + offset] = height,
                    _ => return None,
                }
            }
        }
        (heights[0] > 0).then_some(heights)
    }

    fn write(&self, number: u64) -> String {
        let mut text = String::new();
        for (place, height) in self.places.iter().zip(self.position(number).0) {
            text += &format!("{}{height}", if place[1] == 1 { '/' } else { ',' });
        }
        text.split_off(1)
    }
}

struct Bits(Vec<u64>);

impl Bits {
    fn has(&self, number: u64) -> bool {
        self.0[number as usize / 64] >> (number % 64) & 1 == 1
    }

    fn set(&mut self, number: u64) {
        self.0[number as usize / 64] |= 1 << (number % 64);
    }
}

/// A listed position, and the stack in which a bite is to reach it.
struct Target<'a> {
    numbering: &'a Numbering,
    heights: &'a [usize],
    path: &'a [Point],
    bitten: usize,
}

impl Target<'_> {
    /// Marks each way to choose the stacks from `first` on, of which the bite leaves the target.
    fn mark(&self, first: usize, mut point: Point, marks: &mut Bits) {
        let Target { numbering, heights, path, bitten } = *self;
        for stack in first.. {
            // The limits are the target's own, so the bite takes nothing more. That is so after the last stack too.
            if stack > bitten && point.state == path[stack].state {
                return marks.set(point.before + path[heights.len()].before - path[stack].before);
            }
            if heights[stack] == heights[bitten] && reaches(numbering.places[stack], numbering.places[bitten]) {
                for taller in (heights[stack] + 1..).map_while(|height| numbering.step(point, height)) {
                    self.mark(stack + 1, taller, marks);
                }
            }
            if stack == bitten {
                return;
            }
            point = numbering.step(point, heights[stack]).expect("taller stacks only loosen the limits");
        }
    }
}

fn prove(name: &str, places: Vec<Place>, whole: &[usize]) -> Result<String, String> {
    let mut numbering = Numbering { places, ..Numbering::default() };
    let (state, settings) = numbering.add_state(whole.to_vec())?;
    numbering.start.state = state;
    let mut listed = Bits(vec![0; settings.div_ceil(64) as usize]);
    let mut marks = Bits(vec![0; listed.0.len()]);
    let mut count = 0u64;
    for line in io::stdin().lines() {
        count += 1;
        let line = line.map_err(|cause| format!("cannot read the list: {cause}"))?;
        let outside = || format!("line {count} is no position inside {name}; write heights, like 3,2/2,1");
        let number = numbering.read(&line).and_then(|heights| numbering.number(&heights)).ok_or_else(outside)?;
        if listed.has(number) {
            return Err(format!("line {count} is listed twice"));
        }
        listed.set(number);
    }
    // In this order, one loss sets its marks near those of the last.
    for number in (1..settings).filter(|&number| listed.has(number)) {
        let (heights, path) = &numbering.position(number);
        for bitten in 0..heights.len() {
            Target { numbering: &numbering, heights, path, bitten }.mark(bitten, path[bitten], &mut marks);
        }
    }
    // Number 0 is the empty position, which play never reaches.
    if let Some(wrong) = (1..settings).find(|&number| listed.has(number) == marks.has(number)) {
        let fault =
            if listed.has(wrong) { "is one bite from another listed position" } else { "is a loss, and not listed" };
        return Err(format!("the position {} {fault}", numbering.write(wrong)));
    }
    let mut openings = String::new();
    for (stack, [row, column]) in numbering.places.iter().enumerate() {
        for height in 0..whole[stack] {
            let left = [&whole[..stack], &numbering.cut(stack, &whole[stack..], height)].concat();
            if numbering.number(&left).is_some_and(|number| listed.has(number)) {
                openings += &format!(" ({row},{column},{})", height + 1);
            }
        }
    }
    let verdict = if openings.is_empty() { format!("{name} is a loss.\n") } else { String::new() };
    let positions = settings - 1;
    Ok(format!(
        "Proved: these are the {count} losses among {positions} positions.\n{verdict}winning openings:{openings}"
    ))
}

fn main() {
    let name = std::env::args_os().nth(1).and_then(|name| name.into_string().ok()).unwrap_or_default();
    let Some((places, whole)) = stacks_of(&name) else {
        eprintln!(
            "usage: chomp export P | box_referee P, where P is like 3x3x4 or 6x6x6@2:2:2, with at most {MOST_CELLS} cells"
        );
        std::process::exit(2);
    };
    match prove(&name, places, &whole) {
        Ok(proof) => println!("{proof}"),
        Err(fault) => {
            eprintln!("Rejected: {fault}");
            std::process::exit(1);
        }
    }
}
