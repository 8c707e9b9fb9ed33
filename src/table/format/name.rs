use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// Names the volume that holds lengths `from..to` of a table. Its files are `NAME.index` and `NAME.PART.blocks`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct VolumeName {
    pub table: String,
    pub from: u32,
    pub to: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Part(u32),
    Index,
}

impl VolumeName {
    pub fn file(&self, role: Role) -> String {
        match role {
            Role::Part(part) => format!("{self}.{part}.blocks"),
            Role::Index => format!("{self}.index"),
        }
    }

    pub fn has_our_extension(file: &str) -> bool {
        file.ends_with(".index") || file.ends_with(".blocks")
    }

    pub fn parse(file: &str) -> Option<(VolumeName, Role)> {
        let (table, rest) = file.split_once('.')?;
        let (lengths, rest) = rest.split_once('.')?;
        let role = match rest {
            "index" => Role::Index,
            _ => Role::Part(plain_number::<u16>(rest.strip_suffix(".blocks")?)?.into()),
        };
        let (from, to) = lengths.split_once('-')?;
        let name = VolumeName { table: table.to_owned(), from: plain_number(from)?, to: plain_number(to)? };
        (name.from < name.to).then_some((name, role))
    }

    /// Stored in the volume's files, so that a renamed file is noticed.
    pub fn hash(&self) -> u64 {
        crate::bits::hash_words(self.to_string().bytes().map(u64::from))
    }
}

/// Only as it is printed, so that a volume has one name.
fn plain_number<T: FromStr>(digits: &str) -> Option<T> {
    let is_plain = digits == "0" || !digits.starts_with(['0', '+']);
    digits.parse().ok().filter(|_| is_plain)
}

impl fmt::Display for VolumeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}-{}", self.table, self.from, self.to)
    }
}
