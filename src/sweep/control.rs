//! Progress out of a running sweep, and the order to stop going in.

use std::{
    ops::ControlFlow,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
        mpsc,
    },
    time::{Duration, Instant},
};

use crate::{
    budget::Budget,
    error::{Error, ErrorKind, Result},
    platform,
    ranking::RankingLimits,
};

const REPORT_INTERVAL: Duration = Duration::from_millis(100);

/// How far a [`solve`](crate::Database::solve) or a [check](crate::Database::verify_with) has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Positions that are finished, those from an interrupted run included.
    pub done: u64,
    /// Positions in all.
    pub total: u64,
    /// Positions that an interrupted run had finished.
    pub resumed: u64,
    /// Time since this call began.
    pub elapsed: Duration,
    /// In a check, or the one before a repair, `checksums`, `values`, `summaries` or `solves`. The other fields start
    /// from zero with each of these passes.
    pub pass: Option<&'static str>,
    /// What the pass is expected to take, where its positions differ too much in cost for a rate to tell.
    pub forecast: Option<Duration>,
}

impl Progress {
    /// Positions a second in this call.
    pub fn rate(&self) -> f64 {
        self.done.saturating_sub(self.resumed) as f64 / self.elapsed.as_secs_f64().max(1e-9)
    }

    /// The time left by the forecast, or else at that rate, once there is a rate.
    pub fn time_left(&self) -> Option<Duration> {
        if let Some(left) = self.forecast.and_then(|forecast| forecast.checked_sub(self.elapsed)) {
            return Some(left);
        }
        Duration::try_from_secs_f64(self.total.saturating_sub(self.done) as f64 / self.rate()).ok()
    }
}

pub struct Control {
    pass: Mutex<Pass>,
    deadline: Option<Instant>,
    /// For the tables that the work adds.
    most_bytes: AtomicU64,
    stopped: AtomicBool,
    total: AtomicU64,
    done: AtomicU64,
    resumed: AtomicU64,
    bytes: AtomicU64,
}

struct Pass {
    name: Option<&'static str>,
    began: Instant,
    forecast: Option<Duration>,
}

impl Control {
    /// The budget's bytes are for the tables that the work adds.
    pub fn new(budget: Budget) -> Control {
        Control {
            pass: Mutex::new(Pass { name: None, began: Instant::now(), forecast: None }),
            deadline: budget.deadline(),
            most_bytes: budget.bytes().into(),
            stopped: false.into(),
            total: 0.into(),
            done: 0.into(),
            resumed: 0.into(),
            bytes: 0.into(),
        }
    }

    pub fn unlimited() -> Control {
        Control::new(Budget::UNLIMITED)
    }

    /// Counts from zero again, for work whose passes differ too much in speed to share one forecast.
    pub fn begin_pass(&self, name: &'static str, positions: impl IntoIterator<Item = u64>) {
        self.restart(Some(name), positions.into_iter().fold(0, u64::saturating_add));
    }

    /// Says how long the pass that has just begun should take.
    pub fn forecast(&self, seconds: f64) {
        self.pass.lock().unwrap_or_else(PoisonError::into_inner).forecast = Duration::try_from_secs_f64(seconds).ok();
    }

    /// Counts from zero again, for the solve that follows a check.
    pub fn end_pass(&self) {
        self.restart(None, 0);
    }

    /// Counts from zero again, for one of several solves. It may add this many bytes.
    pub fn begin_step(&self, most_bytes: u64) {
        self.restart(None, 0);
        self.bytes.store(0, Relaxed);
        self.most_bytes.store(most_bytes, Relaxed);
    }

    fn restart(&self, name: Option<&'static str>, total: u64) {
        let mut pass = self.pass.lock().unwrap_or_else(PoisonError::into_inner);
        *pass = Pass { name, began: Instant::now(), forecast: None };
        self.done.store(0, Relaxed);
        self.resumed.store(0, Relaxed);
        self.total.store(total, Relaxed);
    }

    pub fn expect(&self, positions: u64) {
        self.total.fetch_add(positions, Relaxed);
    }

    pub fn advance(&self, positions: u64) {
        self.done.fetch_add(positions, Relaxed);
    }

    pub(super) fn skip(&self, positions: u64) {
        self.resumed.fetch_add(positions, Relaxed);
        self.advance(positions);
    }

    /// Fails once the work should stop.
    pub fn check(&self) -> Result<()> {
        if self.ranking_limits().are_over() { Err(Error::interrupted()) } else { Ok(()) }
    }

    /// Ranking under these ends when the work does.
    pub fn ranking_limits(&self) -> RankingLimits<'_> {
        RankingLimits { budget: Budget::new(self.deadline, u64::MAX), is_stopped: &self.stopped, ..RankingLimits::FULL }
    }

    pub fn seconds_left(&self) -> f64 {
        self.deadline.map_or(f64::INFINITY, |end| end.saturating_duration_since(Instant::now()).as_secs_f64())
    }

    /// Whether the tables have outgrown their budget.
    pub fn is_overspent(&self) -> bool {
        self.bytes.load(Relaxed) > self.most_bytes.load(Relaxed)
    }

    pub fn check_and_advance(&self, positions: u64) -> Result<()> {
        self.check()?;
        self.advance(positions);
        Ok(())
    }

    pub(super) fn spend_bytes(&self, bytes: u64) -> Result<()> {
        let spent = self.bytes.fetch_add(bytes, Relaxed) + bytes;
        Budget::new(None, self.most_bytes.load(Relaxed)).check_bytes(spent)
    }

    pub fn progress(&self) -> Progress {
        let pass = self.pass.lock().unwrap_or_else(PoisonError::into_inner);
        let [done, total, resumed] = [&self.done, &self.total, &self.resumed].map(|count| count.load(Relaxed));
        let Pass { name, began, forecast } = *pass;
        Progress { done, total: total.max(done), resumed, elapsed: began.elapsed(), pass: name, forecast }
    }

    fn report_to(&self, report: Report) {
        if report(&self.progress()).is_break() {
            self.stopped.store(true, Relaxed);
        }
    }

    /// Runs `work` in a pool of `threads` threads. The calling thread stays free to call `report` now and then, so
    /// `report` need not be `Send`, and may handle signals.
    pub fn supervise<T: Send>(
        &self,
        threads: usize,
        report: Report,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> Result<T> {
        let pool = thread_pool(threads)?;
        let (sender, receiver) = mpsc::channel();
        self.report_to(report);
        let result = pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(work())));
            loop {
                match receiver.recv_timeout(REPORT_INTERVAL) {
                    Err(mpsc::RecvTimeoutError::Timeout) => self.report_to(report),
                    other => return other,
                }
            }
        });
        self.report_to(report);
        result.expect("the scope passes on a panic of the work")
    }
}

/// Hears of progress, and may stop the work.
pub type Report<'a> = &'a mut dyn FnMut(&Progress) -> ControlFlow<()>;

/// A pool that ends with its work. Rayon's global one would have no threads in a forked process, and hang.
pub fn thread_pool(threads: usize) -> Result<rayon::ThreadPool> {
    platform::economise_on_addresses();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|cause| Error::new(ErrorKind::Io, format!("cannot start {threads} threads: {cause}; use fewer")))
}
