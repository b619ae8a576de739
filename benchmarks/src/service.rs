//! A bounded load on a server on loopback. The client shares the machine's cores with it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use bayora_core::{Control, Options, Study, enrich_with};
use bayora_grpc::v1::enrichment_service_client::EnrichmentServiceClient;
use bayora_grpc::v1::{self, enrich_many_request, enrich_response};
use tokio::task::JoinSet;
use tonic::Streaming;

use crate::{List, lines, median, one_thread};

pub(crate) type Client = EnrichmentServiceClient<tonic::transport::Channel>;

pub(crate) async fn connect(address: &str) -> Result<Client> {
    Ok(Client::connect(format!("http://{address}")).await?)
}

pub(crate) async fn drain<T>(mut replies: Streaming<T>) -> Result<()> {
    while replies.message().await?.is_some() {}
    Ok(())
}

fn significant_only() -> Option<v1::Options> {
    Some(v1::Options { significant_only: true, ..Default::default() })
}

/// Makes `count` requests from `at_once` tasks, and returns their rate.
async fn closed_loop(
    client: &Client,
    count: usize,
    at_once: usize,
    request: Arc<dyn Fn(usize) -> v1::EnrichRequest + Send + Sync>,
) -> Result<f64> {
    let (start, mut tasks) = (Instant::now(), JoinSet::new());
    for task in 0..at_once {
        let (mut client, request) = (client.clone(), request.clone());
        tasks.spawn(async move {
            for number in (task..count).step_by(at_once) {
                drain(client.enrich(request(number)).await?.into_inner()).await?;
            }
            anyhow::Ok(())
        });
    }
    tasks.join_all().await.into_iter().collect::<Result<()>>()?;
    Ok(count as f64 / start.elapsed().as_secs_f64())
}

/// Makes requests at a steady rate for five seconds, and returns the 99th percentile of the time since each was due.
async fn open_loop(client: &Client, rate: f64, request: &dyn Fn(usize) -> v1::EnrichRequest) -> Result<f64> {
    let (start, mut tasks) = (Instant::now(), JoinSet::new());
    for number in 0..(5.0 * rate) as usize {
        let (due, mut client, request) =
            (start + Duration::from_secs_f64(number as f64 / rate), client.clone(), request(number));
        tokio::time::sleep_until(due.into()).await;
        tasks.spawn(async move {
            drain(client.enrich(request).await?.into_inner()).await.map(|()| due.elapsed().as_secs_f64())
        });
    }
    let mut latencies = tasks.join_all().await.into_iter().collect::<Result<Vec<_>>>()?;
    latencies.sort_by(f64::total_cmp);
    Ok(latencies[latencies.len() * 99 / 100])
}

fn in_process(lists: &[Vec<String>], measured: &str) -> Result<f64> {
    let (universe, options) =
        (List::read(measured, measured)?.universe()?, Options { significant_only: true, ..Options::default() });
    let start = Instant::now();
    let analyse = |genes: &Vec<String>| Ok(enrich_with(&Study::new(&universe, genes)?, &options, &one_thread())?.len());
    Control::default().map(lists, analyse)?;
    Ok(lists.len() as f64 / start.elapsed().as_secs_f64())
}

#[tokio::main(flavor = "current_thread")]
pub(crate) async fn load(address: &str, lists: &str, measured: &str) -> Result<()> {
    let lists: Vec<Vec<String>> =
        lines(lists)?.iter().map(|line| line.split('\t').skip(2).map(str::to_owned).collect()).collect();
    let (mut client, by_ids) = (
        connect(address).await?,
        v1::Universe { genes: lines(measured)?, namespace: "bp".into(), ..Default::default() },
    );
    let first = v1::EnrichRequest {
        genes: lists[0].clone(),
        universe: Some(by_ids),
        options: significant_only(),
        ..Default::default()
    };
    let Some(enrich_response::Part::Header(header)) =
        client.enrich(first).await?.into_inner().message().await?.context("no reply")?.part
    else {
        anyhow::bail!("no header")
    };
    let universe = Some(v1::Universe { hash: header.universe_hash, namespace: "bp".into(), ..Default::default() });

    let (mut inside, mut streamed) = (Vec::new(), Vec::new());
    for _ in 0..3 {
        inside.push(in_process(&lists, measured)?);
        let setup = enrich_many_request::Part::Setup(v1::Setup {
            universe: universe.clone(),
            options: significant_only(),
            ..Default::default()
        });
        let parts = lists
            .iter()
            .map(|genes| enrich_many_request::Part::List(v1::GeneList { tag: "list".into(), genes: genes.clone() }));
        let requests: Vec<_> =
            [setup].into_iter().chain(parts).map(|part| v1::EnrichManyRequest { part: Some(part) }).collect();
        let start = Instant::now();
        drain(client.enrich_many(tokio_stream::iter(requests)).await?.into_inner()).await?;
        streamed.push(lists.len() as f64 / start.elapsed().as_secs_f64());
    }
    println!("in process\t{}\nEnrichMany\t{}", median(inside), median(streamed));

    let (genes, for_samples) = (lists[0].clone(), universe.clone());
    let request = Arc::new(move |number: usize| v1::EnrichRequest {
        genes: lists[number % lists.len()].clone(),
        universe: universe.clone(),
        options: significant_only(),
        ..Default::default()
    });
    let rate = closed_loop(&client, 10_000, 16, request.clone()).await?;
    println!("Enrich\t{rate}");

    let sample = |method: v1::Method, iterations| {
        let sampling = Some(v1::SamplingOptions { iterations: Some(iterations), ..Default::default() });
        let options =
            Some(v1::Options { method: method.into(), sampling, significant_only: true, ..Default::default() });
        v1::SampleRequest { genes: genes.clone(), universe: for_samples.clone(), options, ..Default::default() }
    };
    let mut samplers = JoinSet::new();
    for _ in 0..2 {
        samplers.spawn(drain(connect(address).await?.sample(sample(v1::Method::BValue, 100_000)).await?.into_inner()));
    }
    println!("p99\t{}", open_loop(&client, rate / 2.0, &*request).await?);
    samplers.shutdown().await;

    for (method, iterations) in [(v1::Method::BValue, 100), (v1::Method::Select, 40_000)] {
        let mut ratios = Vec::new();
        for _ in 0..5 {
            let (v1::SampleRequest { catalog, genes, universe, options, filter }, start) =
                (sample(method, iterations), Instant::now());
            drain(client.enrich(v1::EnrichRequest { catalog, genes, universe, options, filter }).await?.into_inner())
                .await?;
            let without_draws = start.elapsed().as_secs_f64();
            drain(client.sample(sample(method, iterations)).await?.into_inner()).await?;
            ratios.push(start.elapsed().as_secs_f64() / without_draws - 1.0);
        }
        println!("{}\t{}", method.as_str_name(), median(ratios));
    }
    Ok(())
}

/// The server's resident MiB after each quarter of 100,000 requests, of which no two have the same universe.
#[tokio::main(flavor = "current_thread")]
pub(crate) async fn memory(address: &str, process: &str, measured: &str) -> Result<()> {
    let (client, measured) = (connect(address).await?, Arc::new(lines(measured)?));
    for quarter in 0..4 {
        let measured = measured.clone();
        let request = move |number: usize| {
            let genes = &measured[number % 10_000..][..500 + 3 * quarter + number / 10_000];
            let universe = Some(v1::Universe { genes: genes.to_vec(), namespace: "bp".into(), ..Default::default() });
            v1::EnrichRequest {
                genes: genes[..200].to_vec(),
                universe,
                options: significant_only(),
                ..Default::default()
            }
        };
        closed_loop(&client, 25_000, 16, Arc::new(request)).await?;
        let status = std::fs::read_to_string(format!("/proc/{process}/status"))?;
        let kilobytes: f64 = status
            .split("VmRSS:")
            .nth(1)
            .and_then(|rest| rest.split_whitespace().next())
            .context("no VmRSS")?
            .parse()?;
        println!("{}\t{}", 25_000 * (quarter + 1), kilobytes / 1024.0);
    }
    Ok(())
}
