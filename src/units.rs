//! Sizes, times and counts for people.

pub fn bytes(count: f64) -> String {
    if count < 1e18 { bytesize::ByteSize(count as u64).display().si().to_string() } else { format!("{count:.1e} B") }
}

pub fn duration(seconds: f64) -> String {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "h"), (60.0, "min")];
    match units.into_iter().find(|(unit, _)| seconds >= 2.0 * unit).unwrap_or((1.0, "s")) {
        (unit, name) if seconds / unit >= 1e4 => format!("{:.1e} {name}", seconds / unit),
        (unit, name) => format!("{:.*} {name}", if seconds < 1.0 { 2 } else { 1 }, seconds / unit),
    }
}

pub fn count(number: f64) -> String {
    if number < 1e6 { format!("{number:.0}") } else { format!("{number:.2e}") }
}

pub fn counted(count: usize, one: &str, several: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}
