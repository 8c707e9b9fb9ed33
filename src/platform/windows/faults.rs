//! Windows refuses to cut a file that is mapped, so there is nothing to watch for.

pub fn is_any_mapping_cut() -> bool {
    false
}

pub struct Watch;

impl Watch {
    pub fn over(_: &memmap2::Mmap) -> Option<Watch> {
        Some(Watch)
    }

    pub fn is_cut(&self) -> bool {
        false
    }
}
