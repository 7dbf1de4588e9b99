//! Runs requests with a script in place of the worker, and with no socket. It is public for fuzzers alone.

use bytes::Bytes;
use docmoat_supervisor::internal::{Dialect, Job, Program, Render, Result, Script, View};
use docmoat_supervisor::{Error, Limits, Options, Reader, Settings};

use super::compat::Route;
use super::query::Operation;

/// A server under the strict limits.
pub struct ScriptedServer(Reader);

impl ScriptedServer {
    pub fn new(script: Script, cache_bytes: u64) -> Self {
        let mut settings = Settings::with(Program::This, 1);
        settings.cache_size = cache_bytes;
        Self(Reader::idle(settings, None, Some(script)))
    }

    /// Answers a target such as `/v1/read?format=text` or `/rmeta/xml`, and gives the next cursor.
    pub fn answer(&self, target: &str, out: &mut dyn std::io::Write) -> Result<Option<String>> {
        let (job, mut render) = job_for(target)?;
        let document = Bytes::from_static(b"A document.");
        Ok(self.0.stream(&job, document, &mut *render, out, &|| false, &|_, _| {})?.next_cursor)
    }
}

fn job_for(target: &str) -> Result<(Job, Box<dyn Render + Send>)> {
    let ((path, query), limits) = (target.split_once('?').unwrap_or((target, "")), Limits::strict());
    if let Some(operation) = Operation::at(path) {
        let (mut job, _) = operation.job(query, &limits)?;
        job.view.dialect = Dialect::Parameters;
        return Ok((job.clone(), job.renderer()));
    }
    let request = hyper::Request::put(target).body(()).map_err(|_| Error::internal())?;
    let (_, route) = Route::find(&request.into_parts().0).ok_or_else(Error::internal)?;
    let job = Job { work: route.work(None), options: Options::default(), view: View::default(), limits };
    Ok((job, route.renderer(&limits)))
}
