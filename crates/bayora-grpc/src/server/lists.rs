//! `Enrich`, `Sample` and `EnrichMany`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bayora_core::{Control, Method, Sampler, Study, enrich_with};
use futures_util::stream::{StreamExt, TryStreamExt};
use tonic::{Status, Streaming};

use super::call::{Call, Sender};
use super::store::Prepared;
use super::workers::Lane;
use crate::convert::{Analysis, DrawCutter, Part, Parts, invalid, status};
use crate::v1::{self, enrich_many_request, enrich_many_response, enrich_response, list_result, sample_response};

/// A call that analyses lists, once its options are known.
#[derive(Clone)]
struct Job {
    call: Call,
    analysis: Arc<Analysis>,
    lane: Lane,
}

impl Job {
    fn new(call: Call, options: Option<v1::Options>, method: Method) -> Result<Self, Status> {
        let analysis = Arc::new(Analysis::new(options, method, call.shared.limits.iterations)?);
        let lane = call.shared.workers.lane(analysis.options.method.samples())?;
        Ok(Self { call, analysis, lane })
    }

    async fn start<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let job = self.clone();
        self.call.shared.workers.start(&self.lane, move || work(&job)).await
    }

    async fn resume<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let job = self.clone();
        self.call.shared.workers.resume(&self.lane, move || work(&job)).await
    }

    fn prepare(
        &self,
        catalog: &str,
        filter: Option<v1::CatalogFilter>,
        universe: Option<v1::Universe>,
    ) -> Result<Prepared, Status> {
        let store = &self.call.shared.store;
        store.universe(&store.catalog(catalog, filter)?, universe)
    }

    fn study(&self, prepared: &Prepared, genes: &[String]) -> Result<Study, Status> {
        self.call.shared.store.check_length("genes", genes)?;
        Study::new(&prepared.universe, genes).map_err(status)
    }

    /// A short query has one thread, so that the queue's count of threads holds.
    fn control(&self) -> Control {
        if matches!(self.lane, Lane::Short) { self.call.control.single_threaded() } else { self.call.control.clone() }
    }

    /// The first part of a result, and the rest.
    fn analyse(&self, prepared: &Prepared, study: &Study) -> Result<(Part, Parts), Status> {
        let table = enrich_with(study, &self.analysis.options, &self.control()).map_err(status)?;
        if self.analysis.options.method != Method::Fisher {
            self.call.shared.store.weigh(prepared);
        }
        let mut parts = Parts::new(table, &self.analysis);
        Ok((parts.next_part(), parts))
    }

    /// Sends a result. Each later part is made only when the client has taken the one before.
    async fn send<T, M>(
        &self,
        sender: &Sender<T>,
        (mut part, mut rest): (Part, Parts),
        messages: impl Fn(Part) -> M,
    ) -> Result<(), Status>
    where
        M: IntoIterator<Item = T>,
    {
        loop {
            for message in messages(part) {
                sender.send(message).await?;
            }
            if rest.is_done() {
                return Ok(());
            }
            (part, rest) = self.resume(move |_| Ok((rest.next_part(), rest))).await?;
        }
    }
}

/// A part as the messages of a response whose `oneof` is in `$module`.
macro_rules! messages_of {
    ($response:ident, $module:ident) => {
        |Part { rows, unmatched, summary }| {
            let rows = (!rows.is_empty()).then(|| $module::Part::Rows(v1::Rows { rows }));
            let unmatched = (!unmatched.is_empty()).then(|| $module::Part::Unmatched(v1::Unmatched { ids: unmatched }));
            let parts = [rows, unmatched, summary.map($module::Part::Summary)].into_iter().flatten();
            parts.map(|part| v1::$response { part: Some(part) }).collect::<Vec<_>>()
        }
    };
}

pub(super) async fn enrich(
    call: Call,
    request: v1::EnrichRequest,
    sender: Sender<v1::EnrichResponse>,
) -> Result<(), Status> {
    let v1::EnrichRequest { catalog, genes, universe, options, filter } = request;
    let job = Job::new(call, options, Method::Fisher)?;
    let analyse = move |job: &Job| {
        let prepared = job.prepare(&catalog, filter, universe)?;
        Ok((prepared.header(), job.analyse(&prepared, &job.study(&prepared, &genes)?)?))
    };
    let (header, result) = job.start(analyse).await?;
    sender.send(v1::EnrichResponse { part: Some(enrich_response::Part::Header(header)) }).await?;
    job.send(&sender, result, messages_of!(EnrichResponse, enrich_response)).await
}

/// How long a sampler runs before its draws are sent, and how many messages it may gather meanwhile.
const FLUSH_AFTER: Duration = Duration::from_millis(40);
const FLUSH_MESSAGES: usize = 32;
/// More names would not fit in a layout.
const MOST_PARAMETERS: usize = 100_000;

pub(super) async fn sample(
    call: Call,
    request: v1::SampleRequest,
    sender: Sender<v1::SampleResponse>,
) -> Result<(), Status> {
    let v1::SampleRequest { catalog, genes, universe, options, filter } = request;
    let job = Job::new(call, options, Method::BValue)?;
    let begin = move |job: &Job| {
        let prepared = job.prepare(&catalog, filter, universe)?;
        let sampler =
            Sampler::new(&job.study(&prepared, &genes)?, &job.analysis.options, &job.control()).map_err(status)?;
        Ok((prepared, sampler))
    };
    let (prepared, sampler) = job.start(begin).await?;
    if sampler.layouts().iter().any(|layout| layout.parameters.len() > MOST_PARAMETERS) {
        return Err(invalid(
            "options.sampling.track",
            format!("more than {MOST_PARAMETERS} terms, which is the limit"),
        ));
    }
    let (mut state, mut parts, mut is_running) =
        (Box::new((sampler, DrawCutter::default())), vec![sample_response::Part::Header(prepared.header())], true);
    loop {
        for part in parts {
            sender.send(v1::SampleResponse { part: Some(part) }).await?;
        }
        if !is_running {
            break;
        }
        (state, parts, is_running) = job
            .resume(move |_| {
                run_a_while(&mut state.0, &mut state.1).map(|(parts, is_running)| (state, parts, is_running))
            })
            .await?;
    }
    let finish = move |job: &Job| {
        let mut parts = Parts::new(state.0.finish().map_err(status)?, &job.analysis);
        job.call.shared.store.weigh(&prepared);
        Ok((parts.next_part(), parts))
    };
    job.send(&sender, job.resume(finish).await?, messages_of!(SampleResponse, sample_response)).await
}

/// The messages of some batches, and whether more will come.
fn run_a_while(sampler: &mut Sampler, cutter: &mut DrawCutter) -> Result<(Vec<sample_response::Part>, bool), Status> {
    let (start, mut parts) = (Instant::now(), Vec::new());
    while start.elapsed() < FLUSH_AFTER && parts.len() < FLUSH_MESSAGES {
        if !sampler.advance().map_err(status)? {
            return Ok((parts, false));
        }
        cutter.cut(sampler, &mut parts);
    }
    Ok((parts, true))
}

const TAG_BYTES: usize = 1024;

pub(super) async fn enrich_many(
    call: Call,
    mut requests: Streaming<v1::EnrichManyRequest>,
    sender: Sender<v1::EnrichManyResponse>,
) -> Result<(), Status> {
    let Some(enrich_many_request::Part::Setup(setup)) =
        call.receive(&mut requests).await?.and_then(|request| request.part)
    else {
        return Err(invalid("setup", "the first message must have it"));
    };
    let job = Job::new(call, setup.options, Method::Fisher)?;
    let prepared = Arc::new(job.start(move |job| job.prepare(&setup.catalog, setup.filter, setup.universe)).await?);
    sender.send(v1::EnrichManyResponse { part: Some(enrich_many_response::Part::Header(prepared.header())) }).await?;

    // Lists that have arrived share a job, since handing one to a thread costs a good part of a query.
    let (options, threads) = (&job.analysis.options, job.call.shared.workers.threads);
    let is_quick = options.method == Method::Fisher && options.simplify.is_none() && options.intervals.is_none();
    let lists_in_a_job = if is_quick && (options.significant_only || options.top.is_some()) { 16 } else { 1 };
    let jobs_at_once = if options.method.samples() { 1 } else { threads + 1 };
    let analyse = |lists: Vec<Result<v1::EnrichManyRequest, Status>>| {
        let (job, prepared) = (job.clone(), prepared.clone());
        async move {
            job.resume(move |job| {
                lists.into_iter().map(|list| analyse_list(job, &prepared, list?)).collect::<Result<Vec<_>, _>>()
            })
            .await
        }
    };
    let mut results = requests.ready_chunks(lists_in_a_job).map(analyse).buffer_unordered(jobs_at_once);
    while let Some(outcomes) = results.try_next().await? {
        for (tag, outcome) in outcomes {
            let message = |Part { rows, unmatched, .. }, outcome| {
                let result = v1::ListResult { tag: tag.clone(), rows, unmatched, outcome };
                v1::EnrichManyResponse { part: Some(enrich_many_response::Part::Result(result)) }
            };
            match outcome {
                Ok(result) => {
                    job.send(&sender, result, |mut part| {
                        [(part.summary.take().map(list_result::Outcome::Summary), part)]
                            .map(|(outcome, part)| message(part, outcome))
                    })
                    .await
                }
                Err(failure) => {
                    sender.send(message(Part::default(), Some(list_result::Outcome::Failure(failure)))).await
                }
            }?;
        }
    }
    Ok(())
}

type ListOutcome = (String, Result<(Part, Parts), v1::Failure>);

/// A list that cannot be used is a failure of its own. Anything else would meet every list, and ends the call.
fn analyse_list(job: &Job, prepared: &Prepared, request: v1::EnrichManyRequest) -> Result<ListOutcome, Status> {
    match request.part {
        Some(enrich_many_request::Part::List(list)) if list.tag.len() <= TAG_BYTES => match job
            .study(prepared, &list.genes)
        {
            Ok(study) => Ok((list.tag, Ok(job.analyse(prepared, &study)?))),
            Err(status) => {
                Ok((list.tag, Err(v1::Failure { code: status.code().into(), message: status.message().to_owned() })))
            }
        },
        Some(enrich_many_request::Part::List(_)) => {
            Err(invalid("list.tag", format!("more than {TAG_BYTES} bytes, which is the limit")))
        }
        _ => Err(invalid("list", "every message after the first must have one")),
    }
}
