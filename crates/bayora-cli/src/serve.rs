//! `bayora serve`.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use bayora_grpc::{Limits, Server, ServerOptions, Tls};
use clap::Args;
use tokio::signal::unix::{SignalKind, signal};

const NOTES: &str = "\
Once it is ready it prints its address on one line. Logs go to standard error, as JSON. SIGTERM drains it.
A token can also come from BAYORA_TOKEN.

Examples:
  bayora serve
  bayora serve --listen unix:/run/user/1000/bayora.sock --exit-with-stdin
  bayora serve --listen 0.0.0.0:50051 --tls-cert cert.pem --tls-key key.pem --token-file token --metrics 0.0.0.0:9090";

#[derive(Args)]
#[command(after_help = NOTES)]
pub(crate) struct Arguments {
    /// HOST:PORT, where port 0 means any, or unix:PATH
    #[arg(long, value_name = "ADDRESS", default_value_t = ServerOptions::default().listen)]
    listen: String,
    /// Stop when standard input closes, as it does when the program that started the server ends
    #[arg(long)]
    exit_with_stdin: bool,
    /// Serve Prometheus metrics at /metrics on this address
    #[arg(long, value_name = "ADDRESS")]
    metrics: Option<SocketAddr>,
    /// Share uploaded catalogs with other replicas through this folder
    #[arg(long, value_name = "FOLDER")]
    shared_folder: Option<PathBuf>,
    /// After SIGTERM, go on taking calls for this long while unhealthy
    #[arg(long, value_name = "SECONDS", default_value_t = ServerOptions::default().drain_delay.as_secs())]
    drain_delay: u64,
    /// Then give the calls in progress this long to finish
    #[arg(long, value_name = "SECONDS", default_value_t = ServerOptions::default().drain_timeout.as_secs())]
    drain_timeout: u64,
    #[command(flatten)]
    security: SecurityArguments,
    #[command(flatten)]
    limits: LimitArguments,
}

#[derive(Args)]
#[command(next_help_heading = "Security")]
struct SecurityArguments {
    /// The server's certificate chain, in PEM
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// Its private key
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Require client certificates that this authority has signed
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_client_ca: Option<PathBuf>,
    /// Require the bearer token in this file
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// Listen beyond loopback with neither a token nor client certificates
    #[arg(long)]
    allow_unauthenticated: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
struct LimitArguments {
    /// Threads for short queries, and for each sampler [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Short queries that may wait for a thread
    #[arg(long, value_name = "N", default_value_t = Limits::default().queue)]
    max_queue: usize,
    /// Calls in progress
    #[arg(long, value_name = "N", default_value_t = Limits::default().calls)]
    max_calls: usize,
    /// Samplers and uploads in progress
    #[arg(long, value_name = "N", default_value_t = Limits::default().samplers)]
    max_samplers: usize,
    /// Ids in a list or a universe
    #[arg(long, value_name = "N", default_value_t = Limits::default().genes)]
    max_genes: usize,
    /// Iterations of each chain
    #[arg(long, value_name = "N", default_value_t = Limits::default().iterations)]
    max_iterations: u64,
    /// An upload as sent, and each of its files unpacked
    #[arg(long, value_name = "MIB", default_value_t = (Limits::default().upload_bytes >> 20) as u32)]
    max_upload: u32,
    /// Cached catalogs and universes
    #[arg(long, value_name = "MIB", default_value_t = (Limits::default().cache_bytes >> 20) as u32)]
    cache: u32,
    /// The shared folder
    #[arg(long, value_name = "MIB", default_value_t = (Limits::default().shared_folder_bytes >> 20) as u32)]
    max_shared_folder: u32,
    /// How long a client may go without reading
    #[arg(long, value_name = "SECONDS", default_value_t = Limits::default().stall.as_secs())]
    stall_timeout: u64,
}

fn read(path: &Path) -> Result<Vec<u8>> {
    Ok(std::fs::read(path).map_err(bayora_io::Error::at(path))?)
}

impl Arguments {
    fn options(&self) -> Result<ServerOptions> {
        let (security, limits) = (&self.security, &self.limits);
        let read_if_given = |path: &Option<PathBuf>| path.as_deref().map(read).transpose();
        let client_authority = read_if_given(&security.tls_client_ca)?;
        let identity = read_if_given(&security.tls_cert)?.zip(read_if_given(&security.tls_key)?);
        let token = read_if_given(&security.token_file)?
            .or_else(|| Some(std::env::var_os("BAYORA_TOKEN")?.into_encoded_bytes()));
        let token = token.map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned());
        ensure!(
            token.as_ref().is_none_or(|token| !token.is_empty() && token.is_ascii()),
            "the token must be ASCII, and not empty"
        );
        Ok(ServerOptions {
            listen: self.listen.clone(),
            metrics: self.metrics,
            tls: identity.map(|(certificate, key)| Tls { certificate, key, client_authority }),
            token,
            allow_unauthenticated: security.allow_unauthenticated,
            shared_folder: self.shared_folder.clone(),
            drain_delay: Duration::from_secs(self.drain_delay),
            drain_timeout: Duration::from_secs(self.drain_timeout),
            limits: Limits {
                threads: limits.threads.unwrap_or(0),
                queue: limits.max_queue,
                calls: limits.max_calls,
                samplers: limits.max_samplers,
                genes: limits.max_genes,
                iterations: limits.max_iterations,
                upload_bytes: u64::from(limits.max_upload) << 20,
                cache_bytes: (limits.cache as usize) << 20,
                shared_folder_bytes: u64::from(limits.max_shared_folder) << 20,
                stall: Duration::from_secs(limits.stall_timeout),
            },
        })
    }
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    // If nobody reads the log, lines are dropped and calls go on.
    let (log, _flush_at_exit) =
        tracing_appender::non_blocking::NonBlockingBuilder::default().buffered_lines_limit(10_000).finish(io::stderr());
    tracing_subscriber::fmt().json().flatten_event(true).with_target(false).with_writer(log).init();
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(serve(arguments.options()?, arguments.exit_with_stdin));
    runtime.shutdown_background();
    outcome
}

async fn serve(options: ServerOptions, exit_with_stdin: bool) -> Result<()> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let server = Server::bind(options).await?;
    let metrics = server.metrics_address().map(|address| address.to_string());
    tracing::info!(event = "listening", address = server.address(), metrics);
    writeln!(io::stdout(), "{}", server.address())?;
    let stop = async {
        let stdin_closed = async { tokio::task::spawn_blocking(|| io::copy(&mut io::stdin(), &mut io::sink())).await };
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
            _ = stdin_closed, if exit_with_stdin => {}
        }
    };
    Ok(server.run(stop).await?)
}
