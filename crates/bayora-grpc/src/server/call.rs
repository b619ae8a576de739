//! The life of one call: admission, cancellation, deadline, back-pressure and its record.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bayora_core::{CancelToken, Control};
use futures_util::stream::{self, BoxStream, StreamExt};
use tokio::sync::{OwnedSemaphorePermit, mpsc, oneshot};
use tokio::time::timeout;
use tokio_stream::wrappers::ReceiverStream;
use tonic::metadata::MetadataMap;
use tonic::{Code, Response, Status, Streaming};

use super::Shared;

pub(super) type Replies<T> = BoxStream<'static, Result<T, Status>>;

/// What a call's work needs.
#[derive(Clone)]
pub(super) struct Call {
    pub(super) shared: Arc<Shared>,
    pub(super) control: Control,
}

/// However a call ends, dropping this stops its computation and records it.
struct Ending {
    shared: Arc<Shared>,
    method: &'static str,
    start: Instant,
    code: Code,
    cancel: CancelToken,
    place: Option<OwnedSemaphorePermit>,
}

impl Drop for Ending {
    fn drop(&mut self) {
        self.cancel.cancel();
        self.shared.metrics.record(self.method, self.code, self.start.elapsed());
    }
}

impl Ending {
    fn begin(shared: &Arc<Shared>, method: &'static str) -> Result<(Self, Call), Status> {
        let control = Control { threads: shared.workers.threads, cancel: CancelToken::default() };
        let mut ending = Self {
            shared: shared.clone(),
            method,
            start: Instant::now(),
            code: Code::Cancelled,
            cancel: control.cancel.clone(),
            place: None,
        };
        ending.place = Some(shared.workers.admit_call().inspect_err(|status| ending.code = status.code())?);
        Ok((ending, Call { shared: shared.clone(), control }))
    }

    /// tonic's own timeout ends once the response's headers are sent, so it does not cover a stream.
    async fn supervise<T>(
        &mut self,
        limit: Option<Duration>,
        work: impl Future<Output = Result<T, Status>>,
    ) -> Result<T, Status> {
        let outcome = match limit {
            Some(limit) => timeout(limit, work)
                .await
                .unwrap_or_else(|_| Err(Status::deadline_exceeded("the call's deadline passed"))),
            None => work.await,
        };
        self.cancel.cancel();
        self.code = outcome.as_ref().map_or_else(Status::code, |_| Code::Ok);
        outcome
    }
}

/// The `grpc-timeout` header: up to eight digits and a unit.
pub(super) fn time_limit(metadata: &MetadataMap) -> Option<Duration> {
    let text = metadata.get("grpc-timeout")?.to_str().ok()?;
    let (digits, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let nanoseconds = [
        ("H", 3_600_000_000_000),
        ("M", 60_000_000_000),
        ("S", 1_000_000_000),
        ("m", 1_000_000),
        ("u", 1000),
        ("n", 1),
    ];
    let &(_, unit) = nanoseconds.iter().find(|(name, _)| *name == unit)?;
    Duration::from_nanos(unit).checked_mul(digits.parse().ok()?)
}

/// Runs a call that has one reply. If the client leaves, the future is dropped.
pub(super) async fn unary<T, F>(
    shared: &Arc<Shared>,
    method: &'static str,
    limit: Option<Duration>,
    work: impl FnOnce(Call) -> F,
) -> Result<Response<T>, Status>
where
    F: Future<Output = Result<T, Status>>,
{
    let (mut ending, call) = Ending::begin(shared, method)?;
    ending.supervise(limit, work(call)).await.map(Response::new)
}

/// The way to the client. It holds only a few messages, so work waits for a slow reader.
pub(super) struct Sender<T> {
    channel: mpsc::Sender<T>,
    stall: Duration,
}

impl<T> Sender<T> {
    pub(super) async fn send(&self, message: T) -> Result<(), Status> {
        let sent = timeout(self.stall, self.channel.send(message)).await;
        sent.map_err(|_| stalled("read", self.stall))?.map_err(|_| Status::cancelled("the client left"))
    }
}

fn stalled(action: &str, stall: Duration) -> Status {
    Status::deadline_exceeded(format!("the client has not {action} anything for {} s", stall.as_secs_f64()))
}

impl Call {
    /// The client's next message.
    pub(super) async fn receive<T>(&self, requests: &mut Streaming<T>) -> Result<Option<T>, Status> {
        timeout(self.shared.limits.stall, requests.message())
            .await
            .map_err(|_| stalled("sent", self.shared.limits.stall))?
    }
}

/// Runs a call that streams its replies, in a task of its own.
pub(super) fn streaming<T, F>(
    shared: &Arc<Shared>,
    method: &'static str,
    limit: Option<Duration>,
    work: impl FnOnce(Call, Sender<T>) -> F,
) -> Result<Response<Replies<T>>, Status>
where
    T: Send + 'static,
    F: Future<Output = Result<(), Status>> + Send + 'static,
{
    let ((mut ending, call), stall) = (Ending::begin(shared, method)?, shared.limits.stall);
    let (channel, messages) = mpsc::channel(8);
    // The status has its own channel, since the other may be full.
    let (verdict, final_status) = oneshot::channel();
    // This one closes when the client has it all, or has left.
    let (mut delivery, delivered) = oneshot::channel::<()>();
    let work = work(call, Sender { channel, stall });
    tokio::spawn(async move {
        let outcome = tokio::select! {
            outcome = ending.supervise(limit, work) => outcome,
            () = delivery.closed() => return,
        };
        let is_ok = outcome.is_ok();
        let _ = verdict.send(outcome);
        if is_ok {
            let _ = timeout(stall, delivery.closed()).await;
        }
    });
    let end = stream::once(async move {
        let outcome = final_status.await.unwrap_or_else(|_| Err(Status::internal("the call failed")));
        drop(delivered);
        stream::iter(outcome.err().map(Err))
    });
    Ok(Response::new(ReceiverStream::new(messages).map(Ok).chain(end.flatten()).boxed()))
}
