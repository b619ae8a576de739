//! The service, and the process that runs it.

mod cache;
mod call;
mod listener;
mod lists;
mod metrics;
mod service;
mod store;
mod upload;
mod workers;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Certificate, Identity, ServerTlsConfig};
use tonic::{Request, Status};
use tonic_health::ServingStatus;

use self::listener::Listener;
use self::metrics::Metrics;
use self::service::Service;
use self::store::Store;
use self::workers::Workers;
use crate::v1::enrichment_service_server::{EnrichmentServiceServer, SERVICE_NAME};

/// What one server takes on. A request past a limit is INVALID_ARGUMENT, and a server past one RESOURCE_EXHAUSTED.
#[derive(Clone, Debug)]
pub struct Limits {
    /// Threads for short queries, and for each sampler. 0 means one for each core.
    pub threads: usize,
    /// Short queries that may wait for a thread.
    pub queue: usize,
    /// Calls in progress.
    pub calls: usize,
    /// Samplers and uploads in progress.
    pub samplers: usize,
    /// Ids in a list or a universe.
    pub genes: usize,
    /// Iterations of each chain.
    pub iterations: u64,
    /// Bytes of an upload as sent, and of each of its files unpacked.
    pub upload_bytes: u64,
    /// Bytes of cached catalogs and universes.
    pub cache_bytes: usize,
    /// Bytes of the shared folder.
    pub shared_folder_bytes: u64,
    /// How long a client may go without reading, or without sending what a call waits for.
    pub stall: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            threads: 0,
            queue: 256,
            calls: 1024,
            samplers: 8,
            genes: 200_000,
            iterations: 10_000_000,
            upload_bytes: 512 << 20,
            cache_bytes: 512 << 20,
            shared_folder_bytes: 10 << 30,
            stall: Duration::from_secs(60),
        }
    }
}

/// Under 4 MiB by enough that a row with all of a request's genes still fits in a reply.
const REQUEST_BYTES: usize = 4_000_000;

/// Keys and certificates in PEM.
#[derive(Clone)]
pub struct Tls {
    /// The server's certificate chain.
    pub certificate: Vec<u8>,
    /// Its private key.
    pub key: Vec<u8>,
    /// The authority that must have signed each client's certificate, for mutual TLS.
    pub client_authority: Option<Vec<u8>>,
}

/// How to serve.
#[derive(Clone)]
pub struct ServerOptions {
    /// `HOST:PORT`, where port 0 means any, or `unix:PATH`.
    pub listen: String,
    /// Where to serve Prometheus metrics.
    pub metrics: Option<SocketAddr>,
    /// Encrypt connections.
    pub tls: Option<Tls>,
    /// Require `authorization: Bearer TOKEN` on every call but the health check.
    pub token: Option<String>,
    /// Listen beyond loopback with neither a token nor mutual TLS.
    pub allow_unauthenticated: bool,
    /// A folder through which replicas share uploaded catalogs.
    pub shared_folder: Option<PathBuf>,
    /// How long to go on taking calls, while unhealthy, once asked to stop. It lets a load balancer notice.
    pub drain_delay: Duration,
    /// How long calls in progress then have to finish.
    pub drain_timeout: Duration,
    /// The limits.
    pub limits: Limits,
}

impl Default for ServerOptions {
    fn default() -> Self {
        Self {
            listen: "127.0.0.1:50051".into(),
            metrics: None,
            tls: None,
            token: None,
            allow_unauthenticated: false,
            shared_folder: None,
            drain_delay: Duration::ZERO,
            drain_timeout: Duration::from_secs(25),
            limits: Limits::default(),
        }
    }
}

/// Why a server could not start or go on.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    /// An address cannot be listened on.
    #[error("cannot listen on {0}: {1}")]
    Listen(String, std::io::Error),
    /// The options would let anyone in.
    #[error(
        "{0} is beyond loopback, and anyone could call it: set a token or mutual TLS, or pass --allow-unauthenticated"
    )]
    Unauthenticated(String),
    /// The default catalog or the shared folder cannot be used.
    #[error(transparent)]
    Files(#[from] bayora_io::Error),
    /// The keys are bad, or the transport failed.
    #[error(transparent)]
    Transport(#[from] tonic::transport::Error),
}

/// What every call shares.
struct Shared {
    limits: Limits,
    store: Store,
    workers: Workers,
    metrics: Metrics,
}

/// A server that listens, with its default catalog loaded.
pub struct Server {
    options: ServerOptions,
    builder: tonic::transport::Server,
    listener: Listener,
    metrics_listener: Option<TcpListener>,
    shared: Arc<Shared>,
}

impl Server {
    /// Does all that can fail at the start. Calls that arrive from now on wait for [`Self::run`].
    pub async fn bind(options: ServerOptions) -> Result<Self, ServeError> {
        let is_guarded =
            options.token.is_some() || options.tls.as_ref().is_some_and(|tls| tls.client_authority.is_some());
        let listener = Listener::bind(&options.listen, is_guarded || options.allow_unauthenticated).await?;
        let mut builder = tonic::transport::Server::builder().http2_keepalive_interval(Some(Duration::from_secs(60)));
        if let Some(Tls { certificate, key, client_authority }) = &options.tls {
            let config =
                ServerTlsConfig::new().identity(Identity::from_pem(certificate, key)).timeout(Duration::from_secs(10));
            builder = builder.tls_config(
                client_authority.iter().map(Certificate::from_pem).fold(config, ServerTlsConfig::client_ca_root),
            )?;
        }
        let metrics_listener = match options.metrics {
            Some(address) => {
                Some(TcpListener::bind(address).await.map_err(|cause| ServeError::Listen(address.to_string(), cause))?)
            }
            None => None,
        };
        let limits = options.limits.clone();
        let store = Store::new(&limits, options.shared_folder.as_deref())?;
        let shared = Arc::new(Shared { store, workers: Workers::new(&limits), metrics: Metrics::default(), limits });
        Ok(Self { options, builder, listener, metrics_listener, shared })
    }

    /// The address for clients, with the port that was chosen.
    pub fn address(&self) -> &str {
        self.listener.address()
    }

    /// The same for the metrics.
    pub fn metrics_address(&self) -> Option<SocketAddr> {
        self.metrics_listener.as_ref()?.local_addr().ok()
    }

    /// Serves until `stop` completes, and then lets the calls in progress finish.
    pub async fn run(self, stop: impl Future<Output = ()>) -> Result<(), ServeError> {
        let Self { options, mut builder, listener, metrics_listener, shared } = self;
        let (health, health_service) = tonic_health::server::health_reporter();
        health.set_service_status(SERVICE_NAME, ServingStatus::Serving).await;
        let guard = token_guard(options.token.as_deref(), &shared);
        let service = EnrichmentServiceServer::new(Service(shared.clone()))
            .max_decoding_message_size(REQUEST_BYTES)
            .max_encoding_message_size(4 << 20);
        let reflection = || {
            let descriptors = [include_bytes!("../generated/descriptors.bin"), tonic_health::pb::FILE_DESCRIPTOR_SET];
            descriptors.into_iter().fold(tonic_reflection::server::Builder::configure(), |builder, set| {
                builder.register_encoded_file_descriptor_set(set)
            })
        };
        let router = (builder.add_service(health_service).add_service(InterceptedService::new(service, guard.clone())))
            .add_optional_service(
                reflection().build_v1().ok().map(|service| InterceptedService::new(service, guard.clone())),
            )
            .add_optional_service(
                reflection().build_v1alpha().ok().map(|service| InterceptedService::new(service, guard)),
            );

        let (close, closed) = tokio::sync::oneshot::channel();
        let drain = async {
            stop.await;
            tracing::info!(event = "draining", calls = shared.workers.calls_in_progress());
            for name in ["", SERVICE_NAME] {
                health.set_service_status(name, ServingStatus::NotServing).await;
            }
            tokio::time::sleep(options.drain_delay).await;
            let _ = close.send(());
            // A client that watches the health never leaves, so this waits only for real calls and their last bytes.
            let _ = tokio::time::timeout(options.drain_timeout, shared.workers.until_idle()).await;
            tokio::time::sleep(Duration::from_secs(1)).await;
        };
        tokio::select! {
            outcome = listener.serve(router, async { _ = closed.await }) => outcome?,
            () = metrics::serve(metrics_listener, shared.clone()) => {}
            () = drain => {}
        }
        tracing::info!(event = "stopped", calls_cut_off = shared.workers.calls_in_progress());
        Ok(())
    }
}

fn token_guard(
    token: Option<&str>,
    shared: &Arc<Shared>,
) -> impl FnMut(Request<()>) -> Result<Request<()>, Status> + Clone + use<> {
    // These hashes compare in constant time.
    let (expected, shared) = (token.map(|token| blake3::hash(token.as_bytes())), shared.clone());
    move |request| {
        let credentials =
            request.metadata().get("authorization").and_then(|value| value.to_str().ok()?.split_once(' '));
        let given = || {
            credentials
                .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
                .map(|(_, token)| blake3::hash(token.trim().as_bytes()))
        };
        if expected.is_none() || given() == expected {
            return Ok(request);
        }
        shared.metrics.record("unknown", tonic::Code::Unauthenticated, Duration::ZERO);
        Err(Status::unauthenticated("authorization: a valid bearer token is needed"))
    }
}
