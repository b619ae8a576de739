//! What the server says of itself: a log line and some counters for each call.

use std::sync::Arc;
use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use tokio::net::TcpListener;
use tonic::Code;

use super::Shared;

pub(super) struct Metrics {
    calls: Family<[(&'static str, String); 2], Counter>,
    seconds: Family<[(&'static str, &'static str); 1], Histogram>,
}

impl Default for Metrics {
    fn default() -> Self {
        Self {
            calls: Family::default(),
            seconds: Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.00025, 4.0, 10))),
        }
    }
}

impl Metrics {
    /// The status's message stays out of the log, since it can quote genes.
    pub(super) fn record(&self, method: &'static str, code: Code, duration: Duration) {
        tracing::info!(event = "call", method, ?code, milliseconds = duration.as_micros() as f64 / 1000.0);
        self.calls.get_or_create(&[("method", method.to_owned()), ("code", format!("{code:?}"))]).inc();
        self.seconds.get_or_create(&[("method", method)]).observe(duration.as_secs_f64());
    }
}

fn exposition(shared: &Shared) -> String {
    let mut registry = Registry::with_prefix("bayora");
    registry.register("calls", "Calls that have ended", shared.metrics.calls.clone());
    registry.register("call_seconds", "Their duration", shared.metrics.seconds.clone());
    for (name, help, value) in [
        ("calls_in_progress", "Calls that have not ended", shared.workers.calls_in_progress()),
        ("samplers_in_progress", "Samplers and uploads that hold a place", shared.workers.long_calls_in_progress()),
        ("jobs_running", "Jobs that are using a thread", shared.workers.jobs_running()),
        ("cache_bytes", "Cached catalogs and universes", shared.store.cached_bytes()),
    ] {
        let gauge: Gauge = Gauge::default();
        gauge.set(value as i64);
        registry.register(name, help, gauge);
    }
    let mut text = String::new();
    let _ = prometheus_client::encoding::text::encode(&mut text, &registry);
    text
}

/// Serves `/metrics` if there is a listener. It never completes.
pub(super) async fn serve(listener: Option<TcpListener>, shared: Arc<Shared>) {
    if let Some(listener) = listener {
        let page = async move || {
            ([("content-type", "application/openmetrics-text; version=1.0.0; charset=utf-8")], exposition(&shared))
        };
        let _ = axum::serve(listener, axum::Router::new().route("/metrics", axum::routing::get(page))).await;
    }
    std::future::pending::<()>().await;
}
