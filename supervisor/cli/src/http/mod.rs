//! `docmoat serve`: its start, its connections and its end.

mod access;
mod client;
mod compat;
mod content;
mod envelope;
mod handles;
mod metadata;
mod openapi;
mod pace;
mod query;
mod recursive;
mod reply;
mod routes;
mod scripted;
mod socket;
mod upload;
mod xhtml;

use std::convert::Infallible;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use clap::Args;
use clap::builder::BoolishValueParser;
use docmoat_supervisor::internal::Result;
use docmoat_supervisor::{Error, ErrorCode, Reader, Settings};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use listenfd::ListenFd;
use sd_notify::NotifyState;
use serde_json::json;
use tokio::io::DuplexStream;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use self::access::Access;
pub use self::client::Client;
use self::pace::Paced;
pub use self::reply::error_json;
use self::routes::Server;
pub use self::scripted::ScriptedServer;
pub use self::socket::Address;
use self::socket::{Listener, Stream};
use crate::audit::Audit;
use crate::caps::{CONNECTION_BUFFER_BYTES, LONGEST_IDLE_TIME, LONGEST_QUEUE_TIME, MOST_CONNECTIONS};
use crate::flags::parse_size;
use crate::service::{self, Signals};
use crate::tokenizer::Tokenizer;

const PASSWORD_HEADER: &str = "x-docmoat-password";
/// `--server` names itself so, and is told how to go on in flags.
const CLI_AGENT: &str = "docmoat-cli";

/// A request that is already on its way when draining starts still gets its answer.
const LAST_REQUEST_TIME: Duration = Duration::from_millis(500);
const ACCEPT_RETRY_TIME: Duration = Duration::from_millis(20);

#[derive(Args)]
pub struct Serving {
    /// HOST:PORT or unix:PATH. Sockets that systemd passes down are used in its place
    #[arg(long, env = "DOCMOAT_LISTEN", value_name = "ADDRESS", default_value = "127.0.0.1:9998", value_parser = Address::parse)]
    listen: Address,
    /// A file whose first line is the token that clients must send [default: the systemd credential `token`]
    #[arg(long, env = "DOCMOAT_TOKEN_FILE", value_name = "FILE")]
    pub token_file: Option<PathBuf>,
    /// Listen where other machines can connect, with no token
    #[arg(long, env = "DOCMOAT_NO_AUTH", value_parser = BoolishValueParser::new())]
    no_auth: bool,
    /// End, with every worker, when standard input closes, as it does when the parent dies
    #[arg(long)]
    exit_on_stdin_close: bool,
    /// Memory for documents that are uploaded once and used by their handles [default: twice --max-input]
    #[arg(long, env = "DOCMOAT_HANDLES_SIZE", value_name = "SIZE", value_parser = parse_size)]
    handles_size: Option<u64>,
    #[command(flatten)]
    tokenizer: Tokenizer,
    /// What that file or credential holds.
    #[arg(skip)]
    pub token: Option<String>,
}

pub fn serve(serving: Serving, settings: Settings) -> Result {
    // This changes the environment, so it comes before any thread.
    let passed = ListenFd::from_env();
    service::run(settings, async |reader, audit, signals| run(serving, passed, reader, audit, signals).await)
}

async fn run(serving: Serving, passed: ListenFd, reader: Reader, audit: Arc<Audit>, signals: &mut Signals) -> Result {
    let cannot_listen = |error: io::Error| {
        let message = format!("The server cannot listen on {}: {error}.", serving.listen);
        ErrorCode::Io.error(message, "Stop what uses that address, or choose another with --listen.")
    };
    let mut listeners = Listener::inherited(passed).map_err(cannot_listen)?;
    let addresses = |listeners: &[Listener]| listeners.iter().map(Listener::address).collect::<io::Result<Vec<_>>>();
    let planned = if listeners.is_empty() { Ok(vec![serving.listen.clone()]) } else { addresses(&listeners) };
    let access = access(&serving, &planned.map_err(cannot_listen)?, cannot_listen)?;
    let tokenizer = serving.tokenizer.load()?;
    let proof = reader.prove().await?;
    let stdin = serving.exit_on_stdin_close.then(service::stdin).transpose()?;
    if listeners.is_empty() {
        listeners.push(Listener::bind(&serving.listen).await.map_err(cannot_listen)?);
    }
    for address in addresses(&listeners).map_err(cannot_listen)? {
        let (address, (_, workers)) = (address.to_string(), reader.slots());
        let (parser_version, landlock_abi) = (&proof.parser_version, proof.landlock_abi);
        let facts = json!({ "address": address, "workers": workers, "parser_version": parser_version, "landlock_abi": landlock_abi });
        audit.event("listening", &facts);
    }

    let server = Arc::new(Server::new(reader, audit, access, proof.landlock_abi, serving.handles_size, tokenizer));
    tokio::spawn(Server::expire_handles(Arc::downgrade(&server)));
    let (connections, draining) = (Arc::new(Semaphore::new(MOST_CONNECTIONS as usize)), CancellationToken::new());
    let mut acceptors: JoinSet<()> =
        listeners.into_iter().map(|it| accept(it, server.clone(), connections.clone(), draining.clone())).collect();
    let _ = sd_notify::notify(&[NotifyState::Ready]);
    tokio::spawn(feed_watchdog());

    let mut gateway_gone = std::pin::pin!(closed(stdin));
    let should_drain = tokio::select! { () = signals.next() => true, () = &mut gateway_gone => false };
    server.is_draining.store(true, Ordering::Relaxed);
    draining.cancel();
    let _ = sd_notify::notify(&[NotifyState::Stopping]);
    server.audit.event("stopping", &json!({ "draining": should_drain }));
    while acceptors.join_next().await.is_some() {}
    if should_drain {
        // A request may have to wait, upload, run and download, each within its own bound.
        let longest = LONGEST_QUEUE_TIME + 3 * server.reader.limits().timeout;
        tokio::select! {
            _ = timeout(longest, connections.acquire_many(MOST_CONNECTIONS)) => {}
            () = signals.next() => {}
            () = &mut gateway_gone => {}
        }
    }
    Ok(())
}

fn access(serving: &Serving, addresses: &[Address], unresolved: impl Fn(io::Error) -> Error) -> Result<Access> {
    if let Some(token) = &serving.token {
        return Ok(Access::by_token(token));
    }
    for address in addresses {
        if !serving.no_auth && !address.is_local().map_err(&unresolved)? {
            return Err(ErrorCode::BadRequest.error(
                format!("Other machines could reach {address}, and no token is set."),
                "Pass --token-file, or --no-auth if the network itself keeps strangers out.",
            ));
        }
    }
    // No browser can reach a Unix socket.
    let is_all_unix = addresses.iter().all(|address| matches!(address, Address::Unix(_)));
    Ok(Access::Programs { any_host_name: serving.no_auth || is_all_unix })
}

async fn accept(listener: Listener, server: Arc<Server>, connections: Arc<Semaphore>, draining: CancellationToken) {
    let next = async || (connections.clone().acquire_owned().await, listener.accept().await);
    while let Some(accepted) = draining.run_until_cancelled(next()).await {
        let (permit, Ok(stream)) = accepted else {
            // Descriptors have run short, and the connection waits in the backlog.
            sleep(ACCEPT_RETRY_TIME).await;
            continue;
        };
        let (server, draining) = (server.clone(), draining.clone());
        tokio::spawn(async move {
            converse(stream, &server, &draining).await;
            drop(permit);
        });
    }
}

/// When the client hangs up, hyper drops the answer's future, and that kills the worker.
async fn converse(stream: Stream, server: &Server, draining: &CancellationToken) {
    let stream = TokioIo::new(Paced::new(stream, server.reader.limits().timeout));
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(LONGEST_IDLE_TIME)
        .max_buf_size(CONNECTION_BUFFER_BYTES)
        .serve_connection(stream, service_fn(|request| async { Ok::<_, Infallible>(server.answer(request).await) }));
    let mut connection = std::pin::pin!(connection);
    let last_chance = async {
        draining.cancelled().await;
        sleep(LAST_REQUEST_TIME).await;
    };
    tokio::select! {
        _ = connection.as_mut() => return,
        () = last_chance => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}

async fn feed_watchdog() {
    let Some(period) = sd_notify::watchdog_enabled() else { return };
    loop {
        let _ = sd_notify::notify(&[NotifyState::Watchdog]);
        sleep(period / 3).await;
    }
}

async fn closed(watched: Option<DuplexStream>) {
    let Some(mut input) = watched else { return std::future::pending().await };
    let _ = tokio::io::copy(&mut input, &mut tokio::io::sink()).await;
}
