//! Where the database lies if none is named.

use std::path::PathBuf;

const NAME: &str = "chompdb";

#[derive(Debug, PartialEq)]
pub struct DefaultDirectory {
    pub path: PathBuf,
    /// What the user should know, if tables lie in a roaming profile.
    pub warning: Option<String>,
}

impl DefaultDirectory {
    pub fn find() -> Option<DefaultDirectory> {
        match std::env::var_os("CHOMP_DB") {
            Some(named) if !named.is_empty() => Some(DefaultDirectory { path: named.into(), warning: None }),
            _ => Some(DefaultDirectory::among(dirs::data_local_dir()?.join(NAME), dirs::data_dir()?.join(NAME))),
        }
    }

    /// The two differ only on Windows, where managed PCs copy the roaming profile to a server. Tables that lie there
    /// must not seem to vanish.
    fn among(local: PathBuf, roaming: PathBuf) -> DefaultDirectory {
        if local == roaming || !roaming.is_dir() {
            return DefaultDirectory { path: local, warning: None };
        }
        let [from, to] = [&roaming, &local].map(|path| path.display());
        if local.exists() {
            let warning = format!("the tables in {from} are not used; move its files into {to}, and remove it");
            return DefaultDirectory { path: local, warning: Some(warning) };
        }
        let warning = format!("the database {from} lies in the roaming profile; move it to {to}");
        DefaultDirectory { path: roaming, warning: Some(warning) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_in_the_roaming_profile_are_used_or_named_until_they_are_moved() {
        let profile = tempfile::tempdir().unwrap();
        let [local, roaming] = ["local", "roaming"].map(|name| profile.path().join(name));
        let choice = || {
            let chosen = DefaultDirectory::among(local.clone(), roaming.clone());
            (chosen.path, chosen.warning.is_some())
        };
        assert_eq!(choice(), (local.clone(), false));
        std::fs::create_dir(&roaming).unwrap();
        assert_eq!(choice(), (roaming.clone(), true));
        std::fs::create_dir(&local).unwrap();
        assert_eq!(choice(), (local.clone(), true));
        std::fs::remove_dir(&roaming).unwrap();
        assert_eq!(choice(), (local.clone(), false));
    }
}
