//! Keeps slow work away from table probes, and bounds how much of it runs or waits.

use std::{sync::Arc, time::Duration};

use hyper::StatusCode;
use tokio::sync::Semaphore;

use super::{log::log_error, reply::Refusal};
use crate::{Database, Result, platform};

const MOST_WAITING: usize = 16;
const LONGEST_WAIT: Duration = Duration::from_secs(5);

/// What every route is given.
pub type Shared = axum::extract::State<Arc<Service>>;

pub struct Service {
    pub database: Arc<Database>,
    /// For answers that need no search, but many probes or much text.
    pub reading: WorkQueue,
    /// For anything that may solve in memory.
    pub searching: WorkQueue,
}

impl Service {
    pub fn new(database: Database) -> Service {
        let database = Arc::new(database);
        let cores = platform::cores();
        let reading = WorkQueue::new(database.clone(), cores.clamp(2, 8));
        let searching = WorkQueue::new(database.clone(), (cores / 2).clamp(1, 4));
        Service { reading, searching, database }
    }
}

pub struct WorkQueue {
    database: Arc<Database>,
    running: Arc<Semaphore>,
    waiting: Semaphore,
}

impl WorkQueue {
    fn new(database: Arc<Database>, width: usize) -> WorkQueue {
        WorkQueue { database, running: Arc::new(Semaphore::new(width)), waiting: Semaphore::new(MOST_WAITING) }
    }
    pub(super) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Database) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let place = self.waiting.try_acquire().map_err(|_| Refusal::busy())?;
        let Ok(Ok(permit)) = tokio::time::timeout(LONGEST_WAIT, self.running.clone().acquire_owned()).await else {
            return Err(Refusal::busy());
        };
        drop(place);
        let database = self.database.clone();
        // The work keeps its permit even if the caller hangs up.
        let done = tokio::task::spawn_blocking(move || {
            let _permit = permit;
            work(&database)
        })
        .await;
        done.map_err(|cause| {
            log_error(&cause.to_string());
            Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "the server failed; please report the request")
        })?
    }
}
