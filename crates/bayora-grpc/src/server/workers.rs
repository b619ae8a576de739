//! Where computation runs: never on the async threads, and never without a bound.

use std::sync::Arc;

use bayora_core::Control;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};
use tonic::Status;

use super::Limits;

pub(super) struct Workers {
    pub(super) threads: usize,
    calls: Places,
    long_calls: Places,
    /// Short jobs that run or wait, and those that run.
    queue: Places,
    running: Places,
    /// It has a reference for each long job that runs.
    long_jobs: Arc<()>,
}

struct Places {
    free: Arc<Semaphore>,
    count: usize,
}

impl Places {
    fn new(count: usize) -> Self {
        let count = count.min(1 << 28);
        Self { free: Arc::new(Semaphore::new(count)), count }
    }

    fn take(&self, what: &str) -> Result<OwnedSemaphorePermit, Status> {
        let busy = |_| {
            Status::resource_exhausted(format!(
                "the server is at its limit of {} {what}: try again shortly",
                self.count
            ))
        };
        self.free.clone().try_acquire_owned().map_err(busy)
    }

    fn taken(&self) -> usize {
        self.count - self.free.available_permits()
    }
}

/// The kind of work that a call does. A long call keeps its place until this is dropped, and until its last job ends.
#[derive(Clone)]
pub(super) enum Lane {
    Short,
    Long(Arc<OwnedSemaphorePermit>),
}

fn fault<E>(_: E) -> Status {
    Status::internal("the computation failed")
}

impl Workers {
    pub(super) fn new(limits: &Limits) -> Self {
        let threads = Control { threads: limits.threads, ..Control::default() }.thread_count();
        let [calls, long_calls, queue, running] =
            [limits.calls, limits.samplers, threads.saturating_add(limits.queue), threads].map(Places::new);
        Self { threads, calls, long_calls, queue, running, long_jobs: Arc::default() }
    }

    pub(super) fn admit_call(&self) -> Result<OwnedSemaphorePermit, Status> {
        self.calls.take("calls")
    }

    pub(super) fn lane(&self, is_long: bool) -> Result<Lane, Status> {
        Ok(if is_long { Lane::Long(Arc::new(self.long_calls.take("samplers and uploads")?)) } else { Lane::Short })
    }

    /// Runs a call's first job, unless too many are waiting.
    pub(super) async fn start<T: Send + 'static>(
        &self,
        lane: &Lane,
        job: impl FnOnce() -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let _place = matches!(lane, Lane::Short).then(|| self.queue.take("queries that run or wait")).transpose()?;
        self.resume(lane, job).await
    }

    /// Runs a later job of a call, which waits its turn and is not refused.
    pub(super) async fn resume<T: Send + 'static>(
        &self,
        lane: &Lane,
        job: impl FnOnce() -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let Lane::Long(place) = lane else {
            let place = self.running.free.clone().acquire_owned().await.map_err(fault)?;
            return tokio::task::spawn_blocking(move || (job(), place).0).await.map_err(fault)?;
        };
        let (sender, receiver) = oneshot::channel();
        let held = (place.clone(), self.long_jobs.clone());
        let work = move || {
            yield_to_short_queries();
            let _ = sender.send((job(), held).0);
        };
        std::thread::Builder::new().name("bayora-sampler".into()).spawn(work).map_err(fault)?;
        receiver.await.map_err(fault)?
    }

    pub(super) fn calls_in_progress(&self) -> usize {
        self.calls.taken()
    }

    pub(super) fn long_calls_in_progress(&self) -> usize {
        self.long_calls.taken()
    }

    pub(super) fn jobs_running(&self) -> usize {
        self.running.taken() + Arc::strong_count(&self.long_jobs) - 1
    }

    pub(super) async fn until_idle(&self) {
        while self.calls_in_progress() > 0 {
            tokio::time::sleep(std::time::Duration::from_millis(10)).await;
        }
    }
}

/// On Linux a thread has its own priority, which the threads that it starts inherit. It cannot be raised again, so each
/// long job gets a new thread.
fn yield_to_short_queries() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::setpriority_process(Some(rustix::thread::gettid()), 19);
}
