use std::fmt;

use serde::{Deserialize, Serialize};

/// Names the volume that holds lengths `from..to` of a table. Its files are `NAME.index` and `NAME.PART.blocks`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
        let (table, lengths, role) = match *file.split('.').collect::<Vec<_>>() {
            [table, lengths, "index"] => (table, lengths, Role::Index),
            [table, lengths, part, "blocks"] => (table, lengths, Role::Part(part.parse::<u16>().ok()?.into())),
            _ => return None,
        };
        let (from, to) = lengths.split_once('-')?;
        let name = VolumeName { table: table.to_owned(), from: from.parse().ok()?, to: to.parse().ok()? };
        (name.from < name.to && name.file(role) == file).then_some((name, role))
    }

    /// Stored in the volume's files, so that a renamed file is noticed.
    pub fn hash(&self) -> u64 {
        crate::bits::hash_words(self.to_string().bytes().map(u64::from))
    }
}

impl fmt::Display for VolumeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}-{}", self.table, self.from, self.to)
    }
}
